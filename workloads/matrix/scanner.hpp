#pragma once

#include <memory>
#include <optional>

#include "workloads/matrix/source.hpp"

namespace twinkern::sparse {

/// Quotes and shortens a word for a message, and escapes every byte that a terminal would act on.
std::string quoted_word(std::string_view word);
std::string printable(std::string_view text);

/// Scanner reads text word by word, through a window of whole lines. Bad text throws Refusal.
class Scanner {
 public:
  static constexpr std::size_t longest_line = 262144;

  explicit Scanner(Source& source);

  /// Returns the number of the current line, or of the last line at the end of the text.
  [[nodiscard]] std::int64_t line() const { return line_; }

  /// Moves to the next word, skipping blank lines. Returns false at the end of the text.
  bool next_word();
  /// Works as `next_word` does, but also skips comments, which run from a % to the end of the line.
  bool next_data() {
    if (lines_end_ - at_ < 2 || at_[0] != '\n' || at_[1] <= '%') return seek_data();
    ++at_;
    ++line_;
    return true;
  }

  /// Returns whether the rest of the line is blank or a comment.
  bool at_line_end() {
    skip_blanks();
    return is_break(*at_) || *at_ == '%';
  }

  /// Returns the next word of this line, or "". The view is valid until the line is left.
  std::string_view word();

  /// Takes the next word of this line, if that is a whole number from `least` to `most`.
  std::optional<std::int64_t> whole(std::int64_t least, std::int64_t most) {
    skip_blanks();
    const char* first = at_ + (*at_ == '+' ? 1 : 0);
    const char* end = first;
    std::int64_t value = 0;
    while (*end >= '0' && *end <= '9' && value <= most) value = 10 * value + (*end++ - '0');
    if (end == first || !ends_word(*end) || value < least || value > most) return std::nullopt;
    at_ = end;
    return value;
  }

  /// Takes the next word of this line, which must be a finite number as C or Fortran writes it.
  double real();

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
  static bool is_break(char c) { return c == '\n' || c == '\r'; }
  static bool ends_word(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
  void skip_blanks() {
    // The loop uses a copy, because a char may alias `at_`, which would be stored at every step.
    const char* at = at_;
    while (is_blank(*at)) ++at;
    at_ = at;
  }
  bool refill();
  bool seek_data();
  double rare_real(std::size_t mantissa);

  Source& source_;
  std::unique_ptr<char[]> buffer_;
  const char* at_;
  /// `lines_end_` follows a line break, so a loop within a line needs no bounds test.
  const char* lines_end_;
  const char* data_end_;
  std::int64_t line_ = 1;
};

}  // namespace twinkern::sparse
