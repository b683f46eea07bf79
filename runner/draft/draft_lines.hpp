#pragma once

#include <fmt/core.h>

#include <regex>

#include "core/util/json.hpp"
#include "runner/draft/draft.hpp"

namespace twinkern::draft {

/// A JSON string is a TOML string too.
inline std::string toml_string(const std::string& text) { return dump_json(text); }

/// Writes a number as it is, and any other expression as a string.
inline std::string toml_expression(const std::string& text) {
  static const std::regex number(R"((0|[1-9]\d{0,17})(\.\d+)?)");
  return std::regex_match(text, number) ? text : toml_string(text);
}

inline std::string toml_list(Strings items, std::string (&write)(const std::string&)) {
  for (std::string& item : items) item = write(item);
  return '[' + join(items, ", ") + ']';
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
