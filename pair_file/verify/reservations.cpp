#include "pair_file/verify/reservations.hpp"

#include <fmt/core.h>

#include "pair_file/verify/empty_pass.hpp"
#include "pair_file/verify/matching.hpp"

namespace twinkern::pair {
namespace {

std::string quoted_questions(const PairFile& file) {
  return '"' + join(file.questions, "\" \"") + '"';
}

bool twins_differ_unrecorded(const Verification& verification, const Outputs& outputs) {
  if (!verification.mismatch || verification.mismatch->contender.empty()) return false;
  const auto output = std::ranges::find(outputs, verification.mismatch->buffer, &Output::name);
  return output == outputs.end() ||
         std::ranges::count(output->slot.arg->recorded, Content::Kind::file, &Content::kind) < 2;
}

/// Where an output starts with stand-in values, those that stay as they were would agree in any
/// port. A few, such as a stencil's boundary, are not worth a remark.
std::optional<std::string> unwritten_share(const Output& output) {
  constexpr std::uint64_t least_percent = 10;
  const Slot& slot = output.slot;
  if (!slot.arg->is_output || slot.arg->init.kind != Content::Kind::random || slot.column ||
      output.changed == 0 || slot.written_count || slot.compared_count)
    return std::nullopt;
  const std::uint64_t percent = 100 * (slot.values() - output.changed) / slot.values();
  if (percent < least_percent) return std::nullopt;
  return fmt::format("{}% of {}", percent, output.name());
}

Strings unwritten_shares(const Outputs& outputs) {
  Strings shares;
  for (const Output& output : outputs) {
    if (const auto share = unwritten_share(output)) shares.push_back(*share);
  }
  return shares;
}

}  // namespace

void add_reservations(Verification& verification, const Outputs& outputs, bool has_twin) {
  EmptyOutputs empty = find_empty_outputs(outputs);
  if (empty.prevail) verification.inconclusive = join(empty.reasons, "; ");
  Strings scratch;
  for (const Output& output : outputs) {
    const Arg& arg = *output.slot.arg;
    if (arg.is_scratch) {
      add_unique(scratch, output.slot.column ? output.slot.column->buffer : arg.name);
    } else if (!has_twin && !output.slot.recorded_file.path.empty()) {
      if (const std::uint64_t left = output.slot.values() - output.changed;
          left > 0 && !is_known_start(arg.init))
        empty.reasons.push_back(
            fmt::format("{} values of {} are never written, and not compared", left, arg.name));
    } else if (!has_twin && arg.expect.kind == Content::Kind::none &&
               (arg.is_output || (output.changed > 0 && !output.slot.is_auxiliary))) {
      empty.reasons.push_back(arg.name + " is NOT VERIFIED");
    }
  }
  if (!scratch.empty()) verification.scope += "; not compared, as scratch: " + join(scratch, ", ");
  if (const Strings unwritten = unwritten_shares(outputs); !unwritten.empty())
    verification.scope += "; not tested, as no kernel changes it: " + join(unwritten, ", ");
  if (!empty.reasons.empty()) verification.scope += " (but " + join(empty.reasons, ", and ") + ')';
}

std::string hint_at_failure(const PairFile& file) {
  std::string hint;
  if (!file.guesses.empty())
    hint =
        "\nThis rests on the `guesses` at the top of the pair file: " + some_of(file.guesses, 2) +
        '.';
  if (!file.questions.empty())
    hint += "\nThis may come from the pair file's open questions: " + quoted_questions(file);
  return hint;
}

void add_questions(Verification& verification, const PairFile& file, const Outputs& outputs) {
  if (!file.questions.empty() && twins_differ_unrecorded(verification, outputs)) {
    verification = {.inconclusive = fmt::format(
                        "the sides differ, but that may come from the pair file's open questions: "
                        "{} Answer them in the file, and delete them from `questions`. {}",
                        quoted_questions(file), split(verification.worst, '\n')[0])};
    return;
  }
  if (!verification.passed()) {
    verification.worst += hint_at_failure(file);
    return;
  }
  if (!file.left_out.empty())
    verification.scope += "; not compared, as left out: " + join(file.left_out, ", ");
  Strings doubts;
  if (!verification.inconclusive.empty()) doubts.push_back(verification.inconclusive);
  if (file.text.find("# GUESS") != std::string::npos) {
    verification.scope += "; not tested: your program's own values, where the pair file says GUESS";
    // Such a part shows that a guess is wrong, and a wrong guess keeps code from running.
    if (const Strings unwritten = unwritten_shares(outputs); !unwritten.empty() && doubts.empty())
      doubts.push_back("the sides agree, but no kernel changes " + in_words(unwritten) +
                       ", so the guessed values may not suit the kernels. Give each line that says "
                       "GUESS your program's value, and delete the mark");
  }
  if (!file.untested.empty())
    doubts.push_back("the rest agrees, but nothing tests " + join(file.untested, ", nor ") +
                     ". For a verdict without that, move it from `untested` to `left_out`");
  if (!file.questions.empty())
    doubts.push_back("the pair file has open questions: " + quoted_questions(file) +
                     " Answer them in the file, and delete them from `questions`");
  verification.inconclusive = join(doubts, "; ");
}

}  // namespace twinkern::pair
