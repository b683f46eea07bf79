#pragma once

#include <optional>
#include <string>

#include "core/results/results.hpp"
#include "core/system/files.hpp"

namespace twinkern {

/// Where -o names a results.json, the result folder is the folder of that file.
Path result_folder_of(const Path& output);

/// A ResultFolder holds the results.json of one run, and the source and PTX files that it names.
class ResultFolder {
 public:
  /// Creates the folder and locks it. Throws InputError where either cannot be done. An empty
  /// `path` stands for the first unlocked folder in the cache, which the same `key` finds again.
  explicit ResultFolder(Path path, const std::string& key = "");

  [[nodiscard]] const Path& path() const { return path_; }
  /// Returns nothing where there is no results.json yet.
  [[nodiscard]] std::optional<Results> load() const;
  /// Renames the earlier results and their reports with a number, so that a new run loses nothing
  /// and has no stale report beside it. A resumed run keeps its results. A folder in the cache
  /// keeps only the previous run. Returns the notes for the user.
  [[nodiscard]] Strings set_aside(bool is_resumed) const;
  void save(const Results& results) const;
  /// Stores a file under a name that follows from its content, and returns its path within the
  /// result folder.
  [[nodiscard]] std::string store(const std::string& folder, const Path& name,
                                  const std::string& content) const;

 private:
  /// Returns false where another process holds the folder's lock.
  bool take();

  Path path_;
  bool is_in_cache_;
  Descriptor lock_;
};

}  // namespace twinkern
