#include "backends/compilers/include_links.hpp"

#include <fmt/core.h>

#include "core/system/temp_folders.hpp"
#include "core/util/errors.hpp"

namespace twinkern {

std::string escaped_path(const std::string& path) {
  std::string escaped;
  for (const char c : path) {
    const bool is_special = c == '"' || c == '\\' || c == '\n' || c == '\r';
    escaped += is_special ? fmt::format("\\{:03o}", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

IncludeLinks::IncludeLinks(const Strings& options) {
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::string& option = options[i];
    const bool has_next = i + 1 < options.size();
    if (option == "-I" && has_next) {
      add_folder(options[++i]);
    } else if (option.starts_with("-I") && option.size() > 2) {
      add_folder(option.substr(2));
    } else {
      options_.push_back(option);
    }
  }
}

void IncludeLinks::add_folder(const Path& target) {
  std::error_code error;
  if (!is_directory(target, error)) {
    // A target that is no folder may be a comma-separated list, which nvcc accepts. A target with
    // other special characters is dropped: it adds no headers, and a shell must not see it.
    if (is_plain_path(replace_all(target, ",", ""))) options_.push_back("-I" + target.string());
    return;
  }
  const TempFolder& folder = folder_ ? *folder_ : folder_.emplace();
  const Path link = folder.path() / fmt::format("{}-include", links_.size());
  create_directory_symlink(absolute(target), link, error);
  if (error) throw MachineFault(fmt::format("cannot make {}: {}", link.string(), error.message()));
  links_.emplace_back(link / "", target == "." ? Path() : target / "");
  options_.push_back("-I" + link.string());
}

std::string IncludeLinks::restore(std::string text) const {
  for (const auto& [link, target] : links_) text = replace_all(std::move(text), link, target);
  return text;
}

std::string IncludeLinks::restore_in_code(std::string text) const {
  for (const auto& [link, target] : links_)
    text = replace_all(std::move(text), link, escaped_path(target));
  return text;
}

}  // namespace twinkern
