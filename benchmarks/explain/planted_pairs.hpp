#pragma once

#include "core/device/compiler.hpp"
#include "core/system/files.hpp"

namespace twinkern {

/// A PlantedPair is one kernel in both languages. Its text is OpenCL C, which is reworded for CUDA.
/// In it, `@KIND{good|bad}` is a planted cause, and `@KIND{}` marks the line that a cause in the
/// pair file bears on.
struct PlantedPair {
  std::string name;
  Language slower;
  std::string kernel;
  /// These keys go into the table of the side that has no cause, and of the side that has.
  std::string good_keys{};
  std::string bad_keys{};
  bool is_level_without_cause = false;
};

const std::vector<PlantedPair>& planted_pairs();

struct PlantedCause {
  std::string kind;
  std::string file;
  std::uint64_t line = 0;
};

struct WrittenPair {
  Path pair_file;
  std::vector<PlantedCause> causes{};
};

/// Writes both sources and a pair file. Without `with_causes`, both sides get the good form.
WrittenPair write_pair(const PlantedPair& pair, bool with_causes, const Path& folder);

}  // namespace twinkern
