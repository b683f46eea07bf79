#pragma once

#include <cstddef>
#include <string_view>

namespace twinkern::ptx {

/// Splits PTX into words (with their dots and `::`), strings and single marks. Comments go.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  /// Empty at the end of the text.
  std::string_view next();
  [[nodiscard]] std::string_view peek() const { return Lexer(*this).next(); }
  /// The line of the token that `next` gave last, from 1.
  [[nodiscard]] std::size_t line() const { return line_; }
  /// Drops the remaining tokens of the line.
  void skip_line();

 private:
  void skip_blanks();

  std::string_view text_;
  std::size_t line_ = 1;
};

}  // namespace twinkern::ptx
