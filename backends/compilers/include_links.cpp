#include "backends/compilers/include_links.hpp"

#include <fmt/core.h>

namespace twinkern {

IncludeLinks::IncludeLinks(Strings options) : options_(std::move(options)) {
  for (std::string& option : options_) {
    if (!option.starts_with("-I") || option.size() == 2) continue;
    const Path target = option.substr(2);
    std::error_code ignored;
    if (!is_directory(target, ignored)) continue;
    const TempFolder& folder = folder_ ? *folder_ : folder_.emplace();
    const Path link = folder.path() / fmt::format("{}-include", links_.size());
    create_directory_symlink(absolute(target), link);
    links_.emplace_back(link / "", target == "." ? Path() : target / "");
    option = "-I" + link.string();
  }
}

std::string IncludeLinks::restore(std::string text) const {
  for (const auto& [link, target] : links_) text = replace_all(std::move(text), link, target);
  return text;
}

}  // namespace twinkern
