#pragma once

#include "report/recording/tally.hpp"

namespace twinkern {

constexpr const char* recorded_times_caveat =
    "The times are those of one recorded run of each program, with no warm-up and with the "
    "recorder "
    "at work. They are no fair comparison. For one, draft a pair file with `twinkern init` and run "
    "it.";

/// A RecordedSide is one process's use of one API.
struct RecordedSide {
  std::string label;
  const record::Recording* recording;
  const record::Trace* trace;  ///< The trace is null where the program used neither API.
  TraceTally tally{};

  [[nodiscard]] std::string api() const {
    return trace == nullptr ? "" : api_name(trace->process.api);
  }
  [[nodiscard]] std::string program() const {
    return trace == nullptr ? recording->start.program : trace->process.program;
  }
  /// Gives the obstacles and notes, and how the program ended unless it ended well.
  [[nodiscard]] Strings remarks() const;
};

/// A SideBySide refers to the recordings, which must outlive it.
struct SideBySide {
  explicit SideBySide(const std::vector<record::Recording>& recordings);
  SideBySide(const SideBySide&) = delete;
  SideBySide& operator=(const SideBySide&) = delete;

  std::vector<RecordedSide> sides;
  /// A row holds one kernel's twins, with an entry for each side, which is null where it has none.
  using Row = std::vector<const KernelTally*>;
  std::vector<Row> rows;
};

std::string recordings_to_json(const SideBySide& table);
/// Writes one line for each kernel of each side.
std::string recordings_to_csv(const SideBySide& table);

}  // namespace twinkern
