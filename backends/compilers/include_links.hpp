#pragma once

#include <optional>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern {

/// A path as it may stand between quotes in C or PTX.
std::string escaped_path(const std::string& path);

/// Gives each -I folder a plain, new name. nvcc hands its paths to a shell, OpenCL's drivers split
/// theirs at blanks, and NVIDIA's would answer from its cache after a header has changed.
class IncludeLinks {
 public:
  explicit IncludeLinks(const Strings& options);

  [[nodiscard]] const Strings& options() const { return options_; }
  /// A compiler's log, with the folders' own names.
  [[nodiscard]] std::string restore(std::string text) const;
  /// The same for PTX or preprocessed source, where a path stands between quotes.
  [[nodiscard]] std::string restore_in_code(std::string text) const;

 private:
  void add_folder(const Path& target);

  std::optional<TempFolder> folder_;  ///< made for the first link
  Strings options_;
  std::vector<std::pair<std::string, std::string>> links_;
};

}  // namespace twinkern
