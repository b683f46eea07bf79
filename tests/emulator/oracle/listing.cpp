#include "tests/emulator/oracle/listing.hpp"

#include <algorithm>

namespace twinkern::oracle {

Strings expand_choices(const std::string& pattern) {
  const std::size_t open = pattern.find('(');
  if (open == std::string::npos) return {pattern};
  const std::size_t close = pattern.find(')', open);
  Strings texts;
  for (const std::string& choice : split(pattern.substr(open + 1, close - open - 1), '|')) {
    for (const std::string& rest : expand_choices(pattern.substr(close + 1)))
      texts.push_back(pattern.substr(0, open).append(choice).append(rest));
  }
  return texts;
}

Type last_type_of(const std::string& opcode) {
  Strings words = split(opcode, '.');
  while (words.size() > 1 && !emulator::type_named(words.back())) words.pop_back();
  return type_of(words.back());
}

void add_plain_forms(std::vector<Form>& forms, const std::string& pattern,
                     const std::string& signature) {
  for (const std::string& opcode : expand_choices(pattern)) {
    const Type last = last_type_of(opcode);
    std::vector<Type> types;
    for (const std::string& word : split(signature, ' ')) {
      if (word == "W") {
        types.push_back(emulator::untyped(2 * emulator::bits_of(last)));
      } else {
        types.push_back(word == "T" ? last : type_of(word));
      }
    }
    forms.push_back(plain_form(opcode, types[0], {types.begin() + 1, types.end()}));
  }
}

void add_constant_forms(std::vector<Form>& forms, const std::string& name, std::size_t input,
                        const Strings& constants) {
  for (const std::string& each : expand_choices(name)) {
    const Form form = forms.at(std::ranges::find(forms, each, &Form::name) - forms.begin());
    for (const std::string& constant : constants)
      forms.push_back(with_constant(form, input, constant));
  }
}

}  // namespace twinkern::oracle
