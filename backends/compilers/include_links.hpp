#pragma once

#include <optional>

#include "core/files.hpp"
#include "core/text.hpp"

namespace twinkern {

/// Gives each -I folder a plain, new name. nvcc hands its paths to a shell, OpenCL's drivers split
/// theirs at blanks, and NVIDIA's would answer from its cache after a header has changed.
class IncludeLinks {
 public:
  explicit IncludeLinks(Strings options);

  [[nodiscard]] const Strings& options() const { return options_; }
  /// A compiler's log or output, with the folders' own names.
  [[nodiscard]] std::string restore(std::string text) const;

 private:
  std::optional<TempFolder> folder_;  ///< made for the first link
  Strings options_;
  std::vector<std::pair<std::string, std::string>> links_;
};

}  // namespace twinkern
