#include "ptx_tools/parse/lexer.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

namespace twinkern::ptx {
namespace {

constexpr std::uint8_t digit = 1;
constexpr std::uint8_t letter = 2;
constexpr std::uint8_t dot = 4;
constexpr std::uint8_t blank = 8;
constexpr std::uint8_t mark = 16;
constexpr std::uint8_t word = digit | letter;

constexpr std::array<std::uint8_t, 256> kinds = [] {
  std::array<std::uint8_t, 256> table{};
  const auto set = [&](std::string_view characters, std::uint8_t kind) {
    for (const char c : characters) table[static_cast<unsigned char>(c)] = kind;
  };
  set("0123456789", digit);
  set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$", letter);
  set(".", dot);
  set(" \t\v\f", blank);
  set("()[]{}<>,;:@!+-*/%&|^~=?", mark);
  return table;
}();

bool is_of_kind(char c, std::uint8_t kind) {
  return (kinds[static_cast<unsigned char>(c)] & kind) != 0;
}
bool is_break(char c) { return c == '\n' || c == '\r'; }

/// A CRLF counts as one line end, at its LF.
bool ends_line(char c, char next) { return c == '\n' || (c == '\r' && next != '\n'); }

}  // namespace

SyntaxError::SyntaxError(std::size_t line, std::size_t column, const std::string& cause)
    : std::runtime_error(fmt::format("{}:{}: {}", line, column, cause)) {}

void Lexer::fail(const char* at, const std::string& cause) const {
  std::size_t line = 1;
  const char* start = text_.data();
  for (const char* c = start; c < at; ++c) {
    if (!ends_line(*c, c + 1 < end_ ? c[1] : '\0')) continue;
    ++line;
    start = c + 1;
  }
  throw SyntaxError(line, at - start + 1, cause);
}

void Lexer::skip_line() {
  while (at_ < end_ && !is_break(*at_)) ++at_;
}

void Lexer::skip_block_comment() {
  const char* start = at_;
  for (at_ += 2; ahead(0) != '*' || ahead(1) != '/'; ++at_) {
    if (at_ == end_) fail(start, "the file ends inside this comment");
    if (ends_line(*at_, ahead(1))) ++line_;
  }
  at_ += 2;
}

inline void Lexer::skip_blanks() {
  while (at_ < end_) {
    const char c = *at_;
    if (is_of_kind(c, blank)) {
      ++at_;
    } else if (is_break(c)) {
      if (ends_line(c, ahead(1))) ++line_;
      ++at_;
    } else if (c == '/' && ahead(1) == '/') {
      skip_line();
    } else if (c == '/' && ahead(1) == '*') {
      skip_block_comment();
    } else {
      return;
    }
  }
}

inline void Lexer::scan(std::uint8_t letters) {
  const char* at = at_ + 1;
  while (true) {
    while (at < end_ && is_of_kind(*at, letters)) ++at;
    if (end_ - at < 3 || at[0] != ':' || at[1] != ':' || !is_of_kind(at[2], word)) break;
    at += 2;
  }
  at_ = at;
}

void Lexer::scan_number() {
  const bool is_decimal = !is_of_kind(ahead(1), letter) || *at_ != '0';
  scan(word | dot);
  const bool has_exponent = is_decimal && (at_[-1] == 'e' || at_[-1] == 'E');
  if (has_exponent && (ahead(0) == '-' || ahead(0) == '+') && is_of_kind(ahead(1), digit))
    scan(digit);
}

/// As in ptxas, a backslash does not escape a quote: a Windows path may end with one.
void Lexer::scan_string() {
  const char* start = at_++;
  while (at_ < end_ && *at_ != '"' && !is_break(*at_)) ++at_;
  if (ahead(0) != '"') fail(start, "this string has no closing quote");
  ++at_;
}

inline TokenKind Lexer::scan_token() {
  const char c = *at_;
  if (is_of_kind(c, letter) || (c == '%' && is_of_kind(ahead(1), word))) {
    scan(word | dot);
    return TokenKind::name;
  }
  if (c == '#' || (c == '@' && ahead(1) == '@')) {
    skip_line();
    return TokenKind::raw;
  }
  if (is_of_kind(c, mark)) {
    ++at_;
    return TokenKind::mark;
  }
  if (c == '.' && is_of_kind(ahead(1), letter)) {
    scan(word);
    return TokenKind::directive;
  }
  if (is_of_kind(c, digit) || (c == '.' && is_of_kind(ahead(1), digit))) {
    scan_number();
    // A word such as .2d is a directive, although a digit follows its dot.
    return c == '.' && is_of_kind(at_[-1], letter) ? TokenKind::directive : TokenKind::number;
  }
  if (c == '"') {
    scan_string();
    return TokenKind::string;
  }
  const auto byte = static_cast<unsigned char>(c);
  fail(at_, byte > ' ' && byte < 127 ? fmt::format("unexpected '{}'", c)
                                     : fmt::format("unexpected byte 0x{:02X}", byte));
}

void Lexer::read(Token& token) {
  const std::uint32_t last_line = line_;
  skip_blanks();
  const char* start = at_;
  token.kind = at_ == end_ ? TokenKind::end : scan_token();
  token.text = {start, at_};
  token.line = line_;
  token.starts_line = line_ != last_line;
}

std::optional<std::uint64_t> integer_value(std::string_view literal) {
  if (literal.ends_with('U')) literal.remove_suffix(1);
  int base = 10;
  if (literal.size() > 1 && literal[0] == '0') {
    const char c = literal[1];
    base = c == 'x' || c == 'X' ? 16 : (c == 'b' || c == 'B' ? 2 : 8);
    literal.remove_prefix(base == 8 ? 1 : 2);
  }
  std::uint64_t value = 0;
  const char* end = literal.data() + literal.size();
  const auto result = std::from_chars(end - literal.size(), end, value, base);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

}  // namespace twinkern::ptx
