#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace twinkern::ptx {

/// Demangles a C++ or Rust name, to a form such as "void ns::scale<float>(float*)". Any other name
/// is returned as it is.
std::string demangle(std::string_view name);

/// Returns "ns::scale<float>" for "void ns::scale<float>(float*)".
std::string without_signature(std::string_view demangled);

/// Returns "scale" for "void ns::scale<float>(float*)".
std::string plain_name(std::string_view demangled);

/// Splits at the commas that are not between brackets, and trims the parts.
std::vector<std::string> split_outside_brackets(std::string_view text);
/// Returns the types in the last pair of parentheses of a demangled name, if it has any.
std::vector<std::string> parameter_types(std::string_view demangled);

/// Demangles a name and drops its signature, which gives a form such as "ns::scale<float>".
std::string source_name(std::string_view name);
/// Returns the text with each mangled name replaced by its `source_name`.
std::string with_source_names(std::string_view text);
/// Returns the demangled name, shortened until it fits into a table or a picture.
std::string short_title(std::string_view name);

/// Returns whether a --kernel pattern matches a function. The pattern may give the name as in the
/// file, or demangled, with or without its signature, namespaces and template arguments. `*` stands
/// for any text.
bool name_matches(std::string_view name, std::string_view demangled, const std::string& pattern);

/// A Selection chooses functions by their names. Without patterns it takes every function.
struct Selection {
  std::vector<std::string> patterns;

  [[nodiscard]] bool takes(std::string_view name) const;
};

}  // namespace twinkern::ptx
