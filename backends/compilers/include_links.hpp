#pragma once

#include <optional>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern {

/// Escapes a path so that it may stand between quotes in C or PTX.
std::string escaped_path(const std::string& path);

/// Replaces each -I folder with a symbolic link of a plain, new name. nvcc hands its paths to a
/// shell, OpenCL's drivers split paths at blanks, and NVIDIA's driver would answer from its cache
/// after a header has changed.
class IncludeLinks {
 public:
  explicit IncludeLinks(const Strings& options);

  [[nodiscard]] const Strings& options() const { return options_; }
  /// Puts the folders' real paths in place of the links in a compiler's log.
  [[nodiscard]] std::string restore(std::string text) const;
  /// Puts the folders' real paths, escaped, in place of the links in PTX or preprocessed source.
  [[nodiscard]] std::string restore_in_code(std::string text) const;

 private:
  void add_folder(const Path& target);

  std::optional<TempFolder> folder_;  ///< The folder is created with the first link.
  Strings options_;
  std::vector<std::pair<std::string, std::string>> links_;
};

}  // namespace twinkern
