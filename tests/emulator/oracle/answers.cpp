#include "tests/emulator/oracle/answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "core/util/text.hpp"

namespace twinkern::oracle {
namespace {

std::string hash_of_cases(const Cases& cases) {
  return content_hash({reinterpret_cast<const char*>(cases.data()), cases.size() * 8});
}

std::string question_of(const Form& form, const Cases& inputs) {
  return content_hash(fmt::format("{} {} {} {} {}", form.target, form.cases, form.declarations,
                                  form.body, hash_of_cases(inputs)))
      .substr(0, 6);
}

unsigned hex_digits_of(Type type) { return (emulator::bits_of(type) + 3) / 4; }

/// The cases are spread evenly, and shifted so that they do not all share an edge value or a lane.
std::size_t kept_case(const Form& form, std::size_t number, std::size_t count) {
  const std::size_t step = form.cases / count;
  return number * step + mix_bits(number) % step;
}

std::string outputs_in_hex(const Form& form, const Cases& outputs, std::size_t count) {
  std::string text;
  for (std::size_t number = 0; number < count; ++number) {
    const Values values = case_at(outputs, kept_case(form, number, count), form.outputs);
    for (std::size_t k = 0; k < values.size(); ++k) {
      for (unsigned digit = hex_digits_of(form.outputs[k]); digit-- > 0;)
        text += "0123456789abcdef"[(values[k] >> (4 * digit)) & 15U];
    }
  }
  return text;
}

Cases outputs_from_hex(const Form& form, std::string_view text, std::size_t count) {
  Cases outputs(count * form.outputs.size());
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    const unsigned digits = hex_digits_of(form.outputs[k % form.outputs.size()]);
    if (text.size() < digits) throw std::runtime_error("too few of its outputs were recorded");
    const std::string_view number = text.substr(0, digits);
    std::from_chars(number.data(), number.data() + number.size(), outputs[k], 16);
    text.remove_prefix(digits);
  }
  return outputs;
}

const std::string& recorded_outputs(const Answers& answers, const Form& form, const Cases& inputs) {
  const auto found = answers.find(form.name);
  if (found == answers.end()) throw std::runtime_error("it has not been recorded");
  if (found->second.question != question_of(form, inputs))
    throw std::runtime_error("its body or its inputs have changed since it was recorded");
  return found->second.outputs;
}

std::size_t kept_count(const Form& form) { return std::min(form.kept_cases, form.cases); }

}  // namespace

Answer table_answer(const Form& form, const Cases& inputs, const Cases& outputs) {
  return {question_of(form, inputs), form.is_within_bound
                                         ? outputs_in_hex(form, outputs, kept_count(form))
                                         : hash_of_cases(outputs).substr(0, 10)};
}

Answer raw_answer(const Form& form, const Cases& inputs, const Cases& outputs) {
  return {question_of(form, inputs), outputs_in_hex(form, outputs, form.cases)};
}

Answers read_answers(const Path& path) {
  Answers answers;
  for (const std::string& line : split(read_file(path), '\n')) {
    Strings fields = split(line, '\t');
    if (fields.size() == 3) answers[fields[0]] = {fields[1], std::move(fields[2])};
  }
  return answers;
}

void write_answers(const Path& path, const Answers& answers) {
  std::string text;
  for (const auto& [name, answer] : answers)
    text += fmt::format("{}\t{}\t{}\n", name, answer.question, answer.outputs);
  write_file(path, text);
}

Cases raw_outputs(const Answers& raw, const Form& form, const Cases& inputs) {
  return outputs_from_hex(form, recorded_outputs(raw, form, inputs), form.cases);
}

bool agrees_with_table(const Answers& table, const Form& form, const Cases& inputs,
                       const Cases& outputs) {
  const std::string& recorded = recorded_outputs(table, form, inputs);
  if (!form.is_within_bound) return recorded == table_answer(form, inputs, outputs).outputs;
  const std::size_t count = kept_count(form);
  const Cases card = outputs_from_hex(form, recorded, count);
  for (std::size_t number = 0; number < count; ++number) {
    const std::size_t index = kept_case(form, number, count);
    if (!case_agrees(form, case_at(inputs, index, form.inputs), case_at(card, number, form.outputs),
                     case_at(outputs, index, form.outputs))) {
      return false;
    }
  }
  return true;
}

bool case_agrees(const Form& form, Values inputs, Values card, Values other) {
  return std::ranges::equal(card, other) ||
         (form.is_within_bound && form.is_within_bound(inputs, card, other));
}

}  // namespace twinkern::oracle
