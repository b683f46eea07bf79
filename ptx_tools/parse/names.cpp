#include "ptx_tools/parse/names.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#define HAVE_DECL_BASENAME 1  // Without this macro, libiberty declares a basename of its own.
#include <libiberty/demangle.h>

namespace twinkern::ptx {
namespace {

/// Longer names stay mangled, since libiberty takes about 100 bytes of stack for each letter.
constexpr std::size_t longest_mangled = 8192;
/// The output is limited, since a mangled name can refer back to its own parts, and so double with
/// every few letters.
constexpr std::size_t longest_demangled = 1 << 16;

void append_piece(const char* text, std::size_t size, void* demangled) {
  if (static_cast<std::string*>(demangled)->append(text, size).size() > longest_demangled) {
    throw std::length_error("demangled name");
  }
}

/// Drops every pair of `open` and `close` brackets with what it holds.
std::string without_brackets(std::string_view text, char open, char close) {
  std::string plain;
  int depth = 0;
  for (const char c : text) {
    if (c == open) ++depth;
    if (depth == 0) plain += c;
    if (c == close && depth > 0) --depth;
  }
  return plain;
}

/// Returns the position of the last `wanted` outside all brackets, or npos.
std::size_t last_outside_brackets(std::string_view text, char wanted) {
  int depth = 0;
  for (std::size_t i = text.size(); i-- > 0;) {
    const char c = text[i];
    if (c == ')' || c == '>' || c == '}') ++depth;
    if (c == '(' || c == '<' || c == '{') --depth;
    if (depth == 0 && c == wanted) return i;
  }
  return std::string_view::npos;
}

bool glob(std::string_view text, std::string_view pattern) {
  auto star = pattern.find('*');
  if (star == std::string_view::npos) return text == pattern;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  for (star = pattern.find('*'); star != std::string_view::npos; star = pattern.find('*')) {
    const auto at = text.find(pattern.substr(0, star));
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + star);
    pattern.remove_prefix(star + 1);
  }
  return text.ends_with(pattern);
}

}  // namespace

// libiberty is used because the C++ runtime's demangler gives up at 1,024 letters, and Thrust's
// kernels have longer names.
std::string demangle(std::string_view name) {
  std::string mangled(name);
  const bool is_rust = name.starts_with("_R");
  if (!(is_rust || name.starts_with("_Z")) || name.size() > longest_mangled) return mangled;
  std::string demangled;
  try {
    constexpr int options = DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT;
    const int done =
        is_rust ? rust_demangle_callback(mangled.c_str(), 0, append_piece, &demangled)
                : cplus_demangle_v3_callback(mangled.c_str(), options, append_piece, &demangled);
    return done != 0 ? demangled : mangled;
  } catch (const std::length_error&) {
    return mangled;
  }
}

std::string without_signature(std::string_view demangled) {
  if (demangled.ends_with(" const")) demangled.remove_suffix(6);
  if (demangled.ends_with(')'))
    demangled = demangled.substr(0, last_outside_brackets(demangled, '('));
  // Only a template has its return type in its name.
  if (demangled.ends_with('>')) demangled.remove_prefix(last_outside_brackets(demangled, ' ') + 1);
  std::string name(demangled);
  for (auto tag = name.find("[abi:"); tag != std::string::npos; tag = name.find("[abi:", tag))
    name.erase(tag, std::min(name.find(']', tag), name.size()) - tag + 1);
  return name;
}

std::string plain_name(std::string_view demangled) {
  const std::string name = without_brackets(without_signature(demangled), '<', '>');
  return name.substr(name.rfind(':') + 1);
}

std::vector<std::string> split_outside_brackets(std::string_view text) {
  std::vector<std::string> parts(text.empty() ? 0 : 1);
  int depth = 0;
  for (const char c : text) {
    depth += (c == '(' || c == '<' ? 1 : 0) - (c == ')' || c == '>' ? 1 : 0);
    if (c == ',' && depth == 0) {
      parts.emplace_back();
    } else if (c != ' ' || !parts.back().empty()) {
      parts.back() += c;
    }
  }
  for (std::string& part : parts) part.erase(part.find_last_not_of(' ') + 1);
  return parts;
}

std::vector<std::string> parameter_types(std::string_view demangled) {
  const std::size_t end = demangled.rfind(')');
  int depth = 0;
  for (std::size_t at = end + 1; at-- > 0;) {
    depth += (demangled[at] == ')' ? 1 : 0) - (demangled[at] == '(' ? 1 : 0);
    if (depth == 0) return split_outside_brackets(demangled.substr(at + 1, end - at - 1));
  }
  return {};
}

std::string source_name(std::string_view name) { return without_signature(demangle(name)); }

std::string with_source_names(std::string_view text) {
  const auto is_in_name = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$';
  };
  std::string plain;
  while (!text.empty()) {
    const std::size_t length = std::ranges::find_if_not(text, is_in_name) - text.begin();
    const std::string_view word = text.substr(0, std::max<std::size_t>(length, 1));
    // PTX names a parameter after its function.
    const std::string_view name =
        demangle(word) == word ? word.substr(0, word.rfind("_param_")) : word;
    plain += (name.starts_with('_') ? source_name(name) : std::string(name));
    plain += word.substr(name.size());
    text.remove_prefix(word.size());
  }
  return plain;
}

std::string short_title(std::string_view name) {
  constexpr std::size_t room = 48;
  const std::string demangled = demangle(name);
  const std::string full = without_signature(demangled);
  const std::string last = full.substr(last_outside_brackets(full, ':') + 1);
  for (const std::string& form : {demangled, full, last}) {
    if (form.size() <= room) return form;
  }
  return last.substr(0, room - 3) + "...";
}

bool name_matches(std::string_view name, std::string_view demangled, const std::string& pattern) {
  const auto squeeze = [](std::string text) {
    std::erase(text, ' ');
    return text;
  };
  const std::string full = without_signature(demangled);
  const std::string wanted = squeeze(pattern);
  const std::vector<std::string> forms{std::string(name),
                                       std::string(demangled),
                                       full,
                                       full.substr(last_outside_brackets(full, ':') + 1),
                                       without_brackets(full, '<', '>'),
                                       plain_name(demangled)};
  return std::ranges::any_of(forms,
                             [&](const std::string& form) { return glob(squeeze(form), wanted); });
}

bool Selection::takes(std::string_view name) const {
  if (patterns.empty()) return true;
  const std::string demangled = demangle(name);
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return name_matches(name, demangled, pattern); });
}

}  // namespace twinkern::ptx
