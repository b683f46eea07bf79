#pragma once

#include "emulator/check/fault_list.hpp"
#include "emulator/check/ordering.hpp"
#include "emulator/check/shadow_memory.hpp"

namespace twinkern::emulator {

/// A race between lanes of one warp has these words where a warp that moves in step has none.
constexpr std::string_view in_step_words = "Relies on a warp moving in step";

/// A RaceFinder compares each access of a launch with the earlier ones to the same bytes.
class RaceFinder {
 public:
  RaceFinder(Ordering& ordering, RecordBudget& budget, FaultList& faults)
      : ordering_(ordering), budget_(budget), faults_(faults) {}

  void check(const Request& request, BlockOrder& block, ShadowMemory& shared);

 private:
  struct WordAccess;

  void check_word(const WordAccess& access, Cell& cell);
  /// Reports the two accesses if they race.
  void compare(const WordAccess& access, const Record& earlier);
  void report(const WordAccess& access, const Record& earlier, bool relies_on_step);
  void report_stale_read(const WordAccess& access, const Record& write);

  Ordering& ordering_;
  RecordBudget& budget_;
  FaultList& faults_;
  ShadowMemory global_;
};

}  // namespace twinkern::emulator
