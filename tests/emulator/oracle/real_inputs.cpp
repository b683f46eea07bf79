#include "tests/emulator/oracle/real_inputs.hpp"

#include "emulator/instructions/real_formats.hpp"

namespace twinkern::oracle {

Choices joined_choices(std::initializer_list<Choices> lists) {
  Choices texts{""};
  for (const Choices& list : lists) {
    Choices longer;
    for (const std::string& text : texts) {
      for (const std::string& choice : list) longer.push_back(text + choice);
    }
    texts = std::move(longer);
  }
  return texts;
}

Form uniform_form(const std::string& opcode, std::size_t sources) {
  const Type type = type_of(opcode.substr(opcode.rfind('.') + 1));
  return plain_form(opcode, type, std::vector<Type>(sources, type));
}

double random_fraction(const Case& one, std::uint64_t draw) {
  return random_between(one, draw, -(1 << 24), 1 << 24) * 0x1p-24;
}

int random_between(const Case& one, std::uint64_t draw, int least, int greatest) {
  const unsigned count = greatest - least + 1;
  return least + static_cast<int>(one.random(draw) % count);
}

std::uint64_t in_each_element(Type type, double value) {
  const std::uint64_t bits = emulator::rounded_bits(type, value, emulator::RoundingMode::nearest);
  const unsigned width = emulator::element_bits(type);
  return width == emulator::bits_of(type) ? bits : bits | bits << width;
}

}  // namespace twinkern::oracle
