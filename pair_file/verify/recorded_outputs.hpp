#pragma once

#include "pair_file/verify/answer_comparison.hpp"

namespace twinkern::pair {

/// RecordedOutputs holds each contender's replay against what its own program left in the buffers.
/// One setting that agrees shows the replay to be the program's run, and the other settings are
/// then judged by that one.
class RecordedOutputs {
 public:
  /// Gives false where the replay differs, and none of its contender has agreed so far.
  bool hold_against(const ComparedCase& replay, const Stopwatch& watch);

  /// Gives the reason why no case can be verified, or "" where no replay differs.
  [[nodiscard]] std::string doubt() const;
  /// Gives the words for the scope of a pass, or "" where no side has `recorded` outputs.
  [[nodiscard]] std::string scope() const;

 private:
  /// The map gives, by a contender's title, how its replay differs, or "" where it agrees.
  std::map<std::string, std::string> differences_;
};

}  // namespace twinkern::pair
