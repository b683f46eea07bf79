#pragma once

#include <fmt/core.h>

#include <regex>

#include "core/util/toml_table.hpp"
#include "runner/draft/draft.hpp"

namespace twinkern::draft {

/// Writes a number as it is, and any other expression as a string.
inline std::string toml_expression(const std::string& text) {
  static const std::regex number(R"((0|[1-9]\d{0,17})(\.\d+)?)");
  return std::regex_match(text, number) ? text : toml_string(text);
}

inline std::string as_guess(const std::string& hint) {
  return hint.empty() ? guess_mark : fmt::format("{}: {}", guess_mark, hint);
}

struct DraftLines {
  std::string text{};

  void add(const std::string& line, const std::string& comment = "") {
    text += comment.empty() ? line + '\n' : fmt::format("{:<28}  # {}\n", line, comment);
  }
};

}  // namespace twinkern::draft
