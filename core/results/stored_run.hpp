#pragma once

#include "core/results/results.hpp"
#include "core/system/files.hpp"

namespace twinkern {

/// A result file and its folder. Either may come from someone else.
struct StoredRun {
  Results results;
  Path file;

  [[nodiscard]] Path folder() const { return file.has_parent_path() ? file.parent_path() : "."; }

  /// Where a file that the results name lies. Throws InputError unless it is a plain file in one
  /// of the folders that a run writes, whatever links lead to it.
  [[nodiscard]] Path locate(const std::string& name) const;
};

/// `path` is a result file or its folder. Throws InputError.
StoredRun load_run(const Path& path);

}  // namespace twinkern
