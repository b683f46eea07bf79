#include "report/html/code/source_tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace twinkern::html {
namespace {

bool is_in_word(char c) {
  const auto letter = static_cast<unsigned char>(c);
  return std::isalnum(letter) != 0 || c == '_' || letter >= 0x80;
}

/// A backslash at the end of a `//` comment makes the next line a part of it.
std::size_t comment_length(std::string_view text) {
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (!text.starts_with("//")) return 0;
  std::size_t end = text.find('\n');
  while (end != std::string_view::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
  return std::min(end, text.size());
}

std::size_t quoted_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return end < text.size() && text[end] == text[0] ? end + 1 : std::min(end, text.size());
}

std::size_t number_length(std::string_view text) {
  std::size_t end = 1;
  for (; end < text.size(); ++end) {
    const char c = text[end];
    const bool is_sign = (c == '+' || c == '-') &&
                         std::string_view("eEpP").find(text[end - 1]) != std::string_view::npos;
    if (!is_in_word(c) && c != '.' && c != '\'' && !is_sign) break;
  }
  return end;
}

std::size_t token_length(std::string_view text) {
  const std::size_t digit = text.size() > 1 && text[0] == '.' ? 1 : 0;
  if (std::isdigit(static_cast<unsigned char>(text[digit])) != 0) return number_length(text);
  if (is_in_word(text[0])) return std::ranges::find_if_not(text, is_in_word) - text.begin();
  if (text[0] == '"' || text[0] == '\'') return quoted_length(text);
  constexpr std::array<std::string_view, 23> operators{
      "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--",
      "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "->", "::", "##"};
  for (const std::string_view each : operators) {
    if (text.starts_with(each)) return each.size();
  }
  return 1;
}

bool ends_in_define(const SourceTokens& tokens) {
  return tokens.size() > 1 && tokens.back().text == "define" && tokens.end()[-2].text == "#";
}

}  // namespace

SourceTokens tokens_of(std::string_view text) {
  SourceTokens tokens;
  bool in_directive = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    std::size_t length = rest.starts_with("\\\n") ? 2 : comment_length(rest);
    if (length == 0 && std::isspace(static_cast<unsigned char>(rest[0])) != 0) {
      length = 1;
      if (rest[0] == '\n' && std::exchange(in_directive, false))
        tokens.push_back({directive_end, at, at});
    } else if (length == 0) {
      length = token_length(rest);
      // A blank between a macro's name and a bracket decides whether the macro has parameters.
      if (ends_in_define(tokens) && rest.substr(length).starts_with('(')) ++length;
      in_directive = in_directive || rest[0] == '#';
      tokens.push_back({std::string(rest.substr(0, length)), at, at + length});
    }
    at += length;
  }
  if (in_directive) tokens.push_back({directive_end, text.size() - 1, text.size() - 1});
  return tokens;
}

SourceLanguage language_of_file(const std::string& name) {
  if (name.ends_with(".cl")) return SourceLanguage::opencl;
  return name.ends_with(".cu") || name.ends_with(".cuh") ? SourceLanguage::cuda
                                                         : SourceLanguage::other;
}

}  // namespace twinkern::html
