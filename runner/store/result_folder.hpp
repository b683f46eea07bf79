#pragma once

#include <optional>
#include <string>

#include "core/results/results.hpp"
#include "core/system/files.hpp"

namespace twinkern {

/// The folder that -o means: that of a results.json, where it names one.
Path result_folder_of(const Path& output);

/// The folder of one run: results.json, and the source and PTX that it names.
class ResultFolder {
 public:
  /// Creates the folder and locks it. Throws InputError where either cannot be done. Without `path`
  /// it is the first free one in the cache, which the same `key` finds again.
  explicit ResultFolder(Path path, const std::string& key = "");

  [[nodiscard]] const Path& path() const { return path_; }
  /// Nothing, where there is no results.json yet.
  [[nodiscard]] std::optional<Results> load() const;
  /// Gives the earlier results and their reports a number, so that a new run loses nothing and no
  /// stale report stands beside it. A resumed run keeps its results. A folder in the cache keeps
  /// only the run before. Gives what the user is to be told.
  [[nodiscard]] Strings set_aside(bool is_resumed) const;
  void save(const Results& results) const;
  /// Stores a file under a name that follows from its content. Gives the path within the folder.
  [[nodiscard]] std::string store(const std::string& folder, const Path& name,
                                  const std::string& content) const;

 private:
  /// False where another process has it.
  bool take();

  Path path_;
  bool is_in_cache_;
  Descriptor lock_;
};

}  // namespace twinkern
