#pragma once

#include <string_view>

// For reading the output of NVIDIA's tools.
namespace twinkern::ptx {

inline std::string_view strip(std::string_view text, std::string_view letters = " \t\r") {
  const auto first = text.find_first_not_of(letters);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(letters) - first + 1);
}

/// Takes off `text` all up to the first `mark`, and the mark; all of it where there is none.
inline std::string_view take_until(std::string_view& text, std::string_view mark) {
  const std::string_view head = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(text.size(), head.size() + mark.size()));
  return head;
}

/// What follows the first `mark`; nothing where there is none.
inline std::string_view after(std::string_view text, std::string_view mark) {
  take_until(text, mark);
  return text;
}

}  // namespace twinkern::ptx
