#include "pair_file/verify/reservations.hpp"

#include "pair_file/verify/empty_pass.hpp"

namespace twinkern::pair {

void add_reservations(Verification& verification, const Outputs& outputs, bool has_twin) {
  EmptyOutputs empty = find_empty_outputs(outputs);
  if (empty.prevail) verification.inconclusive = join(empty.reasons, "; ");
  Strings scratch;
  for (const Output& output : outputs) {
    const Arg& arg = *output.slot.arg;
    if (arg.is_scratch) {
      add_unique(scratch, output.slot.column ? output.slot.column->buffer : arg.name);
    } else if (!has_twin && arg.expect.kind == Content::Kind::none &&
               (arg.is_output || (output.changed > 0 && !output.slot.is_auxiliary))) {
      empty.reasons.push_back(arg.name + " is NOT VERIFIED");
    }
  }
  if (!scratch.empty()) verification.scope += "; not compared, as scratch: " + join(scratch, ", ");
  if (!empty.reasons.empty()) verification.scope += " (but " + join(empty.reasons, ", and ") + ')';
}

void add_questions(Verification& verification, const PairFile& file) {
  if (verification.passed() && !file.left_out.empty())
    verification.scope += "; not compared, as left out: " + join(file.left_out, ", ");
  if (!verification.passed() && !file.guesses.empty())
    verification.worst +=
        "\nThis rests on the `guesses` at the top of the pair file: " + some_of(file.guesses, 2) +
        '.';
  if (file.questions.empty()) return;
  const std::string questions = '"' + join(file.questions, "\" \"") + '"';
  if (!verification.passed()) {
    verification.worst += "\nThis may come from the pair file's open questions: " + questions;
    return;
  }
  std::string& doubt = verification.inconclusive;
  doubt += (doubt.empty() ? "" : "; ") + ("the pair file has open questions: " + questions) +
           " Answer them in the file, and delete them from `questions`";
}

}  // namespace twinkern::pair
