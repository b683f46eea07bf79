#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace twinkern::ptx {

/// A SyntaxError's message is "LINE:COLUMN: cause", with both numbers counted from 1.
struct SyntaxError : std::runtime_error {
  SyntaxError(std::size_t line, std::size_t column, const std::string& cause);
};

enum class TokenKind : std::uint8_t {
  end,
  name,       ///< A name includes its dots and `::`, as in ld.shared::cta.u32 or %tid.x.
  directive,  ///< A directive is one dot and one word, as in .reg.
  number,
  string,
  mark,  ///< A mark is one character of punctuation.
  raw    ///< A raw token runs from # or @@ to the end of its line.
};

struct Token {
  std::string_view text;
  std::uint32_t line = 1;
  TokenKind kind = TokenKind::end;
  bool starts_line = false;

  [[nodiscard]] bool is(char mark) const { return kind == TokenKind::mark && text[0] == mark; }
  [[nodiscard]] const char* begin() const { return text.data(); }
  [[nodiscard]] const char* end() const { return text.data() + text.size(); }
};

/// Splits PTX into tokens, without its comments. A line ends with LF, CRLF or CR.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text), at_(text.data()), end_(at_ + text.size()) {}

  /// Throws SyntaxError where the text has no valid token.
  Token next() {
    Token token;
    read(token);
    return token;
  }
  /// Reads the next token in place. This is faster than `next`, since copying a token that was just
  /// written stalls the processor.
  void read(Token& token);
  /// Throws SyntaxError for the place `at`, which points into the text.
  [[noreturn]] void fail(const char* at, const std::string& cause) const;

 private:
  void skip_blanks();
  void skip_block_comment();
  void skip_line();
  void scan(std::uint8_t letters);
  void scan_number();
  void scan_string();
  TokenKind scan_token();
  [[nodiscard]] char ahead(std::ptrdiff_t count) const {
    return end_ - at_ > count ? at_[count] : '\0';
  }

  std::string_view text_;
  const char* at_;
  const char* end_;
  std::uint32_t line_ = 1;
};

/// Calls `visit` with each token of a text that is known to have only valid tokens.
template <class Visit>
void for_each_token(std::string_view text, const Visit& visit) {
  Lexer lexer(text);
  Token token;
  for (lexer.read(token); token.kind != TokenKind::end; lexer.read(token)) visit(token);
}

/// Parses a decimal, hexadecimal, octal or binary literal, which may end in U. Returns nothing for
/// any other text.
std::optional<std::uint64_t> integer_value(std::string_view literal);

}  // namespace twinkern::ptx
