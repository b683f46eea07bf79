#include "pair_file/verify/recorded_outputs.hpp"

#include <fmt/core.h>

#include "pair_file/run/contents.hpp"

namespace twinkern::pair {
namespace {

/// Gives "" where the output agrees with its recording.
std::string difference_from_recording(const ComparedCase& replay, const Output& output,
                                      const Stopwatch& watch) {
  const Slot& slot = output.slot;
  const Operand recorded{slot.recorded_file.path.filename().string(),
                         {std::make_shared<Array>(recorded_values(slot)), slot}};
  const Verification found =
      match({recorded, operand_of(replay, output, SIZE_MAX)}, {.is_recording = true}, watch);
  if (found.passed()) return found.inconclusive.empty() ? "" : found.inconclusive + '.';
  // The later lines are advice on a wrong port.
  Strings lines = split(found.worst, '\n');
  lines.resize(std::min<std::size_t>(lines.size(), 2));
  return join(lines, " ");
}

}  // namespace

bool RecordedOutputs::hold_against(const ComparedCase& replay, const Stopwatch& watch) {
  const auto earlier = differences_.find(replay.title);
  if (earlier != differences_.end() && earlier->second.empty()) return true;
  std::optional<std::string> difference;
  for (const Output& output : replay.answer->outputs) {
    if (output.slot.recorded_file.path.empty()) continue;
    difference = difference_from_recording(replay, output, watch);
    if (!difference->empty()) break;
  }
  if (difference && (difference->empty() || earlier == differences_.end()))
    differences_[replay.title] = *difference;
  return !difference || difference->empty();
}

std::string RecordedOutputs::doubt() const {
  for (const auto& [title, difference] : differences_) {
    if (difference.empty()) continue;
    return fmt::format(
        "the replay in {} is not the recorded program's run: {} Likely causes are an edited pair "
        "file or kernel, a race, memory that the program never set, or another device's "
        "arithmetic. After an edit that is meant, delete the `recorded` keys",
        title, difference);
  }
  return "";
}

std::string RecordedOutputs::scope() const {
  Strings titles;
  for (const auto& [title, difference] : differences_) titles.push_back(title);
  return titles.empty() ? "" : "as recorded in " + join(titles, " and ");
}

}  // namespace twinkern::pair
