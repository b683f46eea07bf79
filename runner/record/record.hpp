#pragma once

#include "core/system/files.hpp"
#include "core/util/text.hpp"
#include "record/format/capture_settings.hpp"
#include "record/format/records.hpp"

namespace twinkern {

struct RecordRequest {
  Path output;
  Strings command;  ///< The command is the program and its arguments.
  Strings kernels{};
  std::vector<std::pair<std::uint64_t, std::uint64_t>> launches{};
  std::uint64_t limit_bytes = record::usual_limit_bytes;
};

struct RecordOutcome {
  record::End end{};
  /// The program failed before it used either API, so the earlier recording was not replaced.
  bool keeps_earlier = false;
  std::string fault{};  ///< The fault, if there is one, says why the file could not be finished.
};

/// Runs the program to its end with the recorders in it. Throws InputError, and leaves the output
/// as it was, where the program cannot start or the output cannot be written.
RecordOutcome record_program(const RecordRequest& request);

/// Tells whether this twinkern has the library that records the API.
bool has_recorder(record::Api api);

}  // namespace twinkern
