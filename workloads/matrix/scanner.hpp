#pragma once

#include <memory>
#include <optional>

#include "workloads/matrix/source.hpp"

namespace twinkern::sparse {

/// For a message: between quotes, short, and with no byte that a terminal would act on.
std::string quoted_word(std::string_view word);
std::string printable(std::string_view text);

/// Reads text word by word, through a window of whole lines. Throws Refusal.
class Scanner {
 public:
  static constexpr std::size_t longest_line = 262144;

  explicit Scanner(Source& source);

  /// The number of the current line; at the end, of the last.
  [[nodiscard]] std::int64_t line() const { return line_; }

  /// Moves to the next word, over blank lines. Gives false at the end of the text.
  bool next_word();
  /// Likewise, and over comments, which run from a % to the end of the line.
  bool next_data() {
    if (lines_end_ - at_ < 2 || at_[0] != '\n' || at_[1] <= '%') return seek_data();
    ++at_;
    ++line_;
    return true;
  }

  /// Whether the line holds no more than a comment.
  bool at_line_end() {
    skip_blanks();
    return is_break(*at_) || *at_ == '%';
  }

  /// The next word of this line, or "". It is valid until the line is left.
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

  /// The next word of this line, which must be a finite number as C or Fortran writes it.
  double real();

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
  static bool is_break(char c) { return c == '\n' || c == '\r'; }
  static bool ends_word(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
  void skip_blanks() {
    const char* at = at_;  // a char may alias the member, which would be stored at every step
    while (is_blank(*at)) ++at;
    at_ = at;
  }
  bool refill();
  bool seek_data();
  double rare_real(std::size_t mantissa);

  Source& source_;
  std::unique_ptr<char[]> buffer_;
  const char* at_;
  const char* lines_end_;  ///< follows a line break, so that no loop within a line need check it
  const char* data_end_;
  std::int64_t line_ = 1;
};

}  // namespace twinkern::sparse
