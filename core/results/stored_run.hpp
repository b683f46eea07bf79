#pragma once

#include "core/results/results.hpp"
#include "core/system/files.hpp"

namespace twinkern {

/// The result file and its folder may come from someone else, so neither is trusted.
struct StoredRun {
  Results results;
  Path file;

  [[nodiscard]] Path folder() const { return file.has_parent_path() ? file.parent_path() : "."; }

  /// Gives the path of a file that the results name. Throws InputError unless it is a plain file in
  /// one of the folders that a run writes, whatever links lead to it.
  [[nodiscard]] Path locate(const std::string& name) const;
};

/// `path` is a result file or its folder. Throws InputError where the file is unreadable or
/// damaged.
StoredRun load_run(const Path& path);

}  // namespace twinkern
