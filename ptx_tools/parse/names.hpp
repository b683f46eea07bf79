#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace twinkern::ptx {

/// "void ns::scale<float>(float*)" of its mangled name, and Rust's likewise; any other name as it
/// is.
std::string demangle(std::string_view name);

/// "ns::scale<float>" of "void ns::scale<float>(float*)"
std::string without_signature(std::string_view demangled);

/// "scale" of the same.
std::string plain_name(std::string_view demangled);

/// "ns::scale<float>" of the mangled name.
std::string source_name(std::string_view name);
/// The text with `source_name` in place of each mangled name.
std::string with_source_names(std::string_view text);
/// The demangled name, shortened until it fits into a table or a picture.
std::string short_title(std::string_view name);

/// Whether a --kernel pattern means this function. It is the name as in the file or in any of the
/// forms above; `*` stands for any text.
bool name_matches(std::string_view name, std::string_view demangled, const std::string& pattern);

/// Chooses functions by their names. Without patterns it takes all.
struct Selection {
  std::vector<std::string> patterns;

  [[nodiscard]] bool takes(std::string_view name) const;
};

}  // namespace twinkern::ptx
