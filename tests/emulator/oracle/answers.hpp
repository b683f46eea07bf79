#pragma once

#include <map>

#include "core/system/files.hpp"
#include "tests/emulator/oracle/inputs.hpp"

// A table's line has a form's name, a hash of its body and inputs, and a hash of its outputs. An
// approximate form has the outputs of some cases in place of their hash. A raw file has the same
// lines, with the outputs of all cases.
namespace twinkern::oracle {

struct Answer {
  std::string question;
  std::string outputs;
};
using Answers = std::map<std::string, Answer>;

Answer table_answer(const Form& form, const Cases& inputs, const Cases& outputs);
Answer raw_answer(const Form& form, const Cases& inputs, const Cases& outputs);

Answers read_answers(const Path& path);
void write_answers(const Path& path, const Answers& answers);

/// The next functions throw where the form was not recorded, or has changed since.
Cases raw_outputs(const Answers& raw, const Form& form, const Cases& inputs);
bool agrees_with_table(const Answers& table, const Form& form, const Cases& inputs,
                       const Cases& outputs);

/// Says whether a case's outputs are the card's, or are within the form's bound of them.
bool case_agrees(const Form& form, Values inputs, Values card, Values other);

}  // namespace twinkern::oracle
