#pragma once

#include <string>

#include "ptx_tools/parse/lexer.hpp"
#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

/// A Cursor is the parser's place in a text, with one token of look-ahead. To look further ahead,
/// advance a copy.
class Cursor {
 public:
  explicit Cursor(std::string_view text)
      : lexer_(text), start_(text.data()), taken_end_(start_), token_(lexer_.next()) {}

  [[nodiscard]] const Token& token() const { return token_; }
  [[nodiscard]] bool at(TokenKind kind) const { return token_.kind == kind; }
  [[nodiscard]] bool at(char mark) const { return token_.is(mark); }

  void advance() {
    taken_end_ = token_.end();
    lexer_.read(token_);
  }

  Token take() {
    const Token taken = token_;
    advance();
    return taken;
  }

  template <class What>
  bool accept(What what) {
    if (!at(what)) return false;
    advance();
    return true;
  }

  template <class What>
  Token expect(What what, const char* description) {
    if (!at(what)) expected(description);
    return take();
  }

  /// Returns the span from `first` to the end of the token that was taken last.
  [[nodiscard]] Span since(const Token& first) const {
    return {static_cast<std::uint32_t>(first.text.data() - start_),
            static_cast<std::uint32_t>(taken_end_ - first.text.data())};
  }

  [[noreturn]] void fail(const Token& token, const std::string& cause) const {
    lexer_.fail(token.begin(), cause);
  }

  [[noreturn]] void expected(const std::string& what) const {
    if (at(TokenKind::end)) {
      lexer_.fail(taken_end_, "expected " + what + ", but the file ends; is it cut short?");
    }
    constexpr std::size_t shown = 40;
    fail(token_, "expected " + what + ", not '" + std::string(token_.text.substr(0, shown)) + "'");
  }

 private:
  Lexer lexer_;
  const char* start_;
  const char* taken_end_;
  Token token_;
};

}  // namespace twinkern::ptx
