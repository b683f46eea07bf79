#pragma once

#include <string_view>

// These helpers take apart the text that NVIDIA's tools print.
namespace twinkern::ptx {

inline std::string_view strip(std::string_view text, std::string_view letters = " \t\r") {
  const auto first = text.find_first_not_of(letters);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(letters) - first + 1);
}

/// Returns the part of `text` before the first `mark`, and removes that part and the mark from
/// `text`. Without a mark, it takes the whole text.
inline std::string_view take_until(std::string_view& text, std::string_view mark) {
  const std::string_view head = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(text.size(), head.size() + mark.size()));
  return head;
}

/// Returns what follows the first `mark`, or "" where there is no mark.
inline std::string_view after(std::string_view text, std::string_view mark) {
  take_until(text, mark);
  return text;
}

}  // namespace twinkern::ptx
