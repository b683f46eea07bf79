#include "workloads/matrix/scanner.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace twinkern::sparse {
namespace {

/// Returns the number's end, or `first` if there is none. Out of range, `value` is 0 or infinite.
const char* parse_real(const char* first, const char* last, double& value) {
  const bool has_plus = last - first > 1 && first[0] == '+' && first[1] != '-';
  const auto [end, error] = fast_float::from_chars(first + (has_plus ? 1 : 0), last, value);
  return error == std::errc::invalid_argument ? first : end;
}

/// Fortran writes 1.0D-02, and leaves the letter out of an exponent of three digits: 1.0-100.
std::string with_c_exponent(std::string_view word, std::size_t mantissa) {
  std::string text(word);
  if (mantissa == 0 || mantissa >= word.size()) return text;
  const char mark = word[mantissa];
  if (mark == 'd' || mark == 'D') text[mantissa] = 'e';
  if ((mark == '+' || mark == '-') && word.size() == mantissa + 4 && word.find('.') < mantissa)
    return fmt::format("{}e{}", word.substr(0, mantissa), word.substr(mantissa));
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    out += byte >= ' ' && byte <= '~' ? std::string(1, c) : fmt::format("\\x{:02x}", byte);
  }
  return out;
}

std::string quoted_word(std::string_view word) {
  constexpr std::size_t longest = 40;
  return fmt::format("'{}{}'", printable(word.substr(0, longest)),
                     word.size() > longest ? "..." : "");
}

Scanner::Scanner(Source& source)
    : source_(source),
      buffer_(std::make_unique_for_overwrite<char[]>(longest_line)),
      at_(buffer_.get()),
      lines_end_(at_),
      data_end_(at_) {}

bool Scanner::refill() {
  char* first = buffer_.get();
  std::size_t size = data_end_ - lines_end_;
  std::memmove(first, lines_end_, size);
  at_ = lines_end_ = first;
  while (lines_end_ == first) {
    if (size == longest_line) {
      throw Refusal(fmt::format("the line is longer than {}; this is no Matrix Market text",
                                format_bytes(longest_line)));
    }
    const std::size_t count = source_.read({first + size, longest_line - size});
    size += count;
    if (count == 0 && size == 0) break;
    if (count == 0) first[size++] = '\n';
    // A last CR may be half of a CR LF, so it waits for what follows.
    const std::string_view text(first, size - (first[size - 1] == '\r' ? 1 : 0));
    lines_end_ = first + (text.find_last_of("\n\r") + 1);
  }
  data_end_ = first + size;
  return size > 0;
}

bool Scanner::next_word() {
  for (;; ++at_) {
    if (at_ == lines_end_ && !refill()) {
      line_ = std::max<std::int64_t>(line_ - 1, 1);
      return false;
    }
    if (!ends_word(*at_)) return true;
    if (*at_ == '\n' || (*at_ == '\r' && (at_ + 1 == lines_end_ || at_[1] != '\n'))) ++line_;
  }
}

bool Scanner::seek_data() {
  while (next_word()) {
    if (*at_ != '%') return true;
    while (!is_break(*at_)) ++at_;
  }
  return false;
}

std::string_view Scanner::word() {
  skip_blanks();
  const char* first = at_;
  while (!ends_word(*at_)) ++at_;
  return {first, at_};
}

double Scanner::real() {
  skip_blanks();
  double value = 0;
  const char* end = parse_real(at_, lines_end_, value);
  if (end == at_ || !ends_word(*end) || !std::isfinite(value)) return rare_real(end - at_);
  at_ = end;
  return value;
}

double Scanner::rare_real(std::size_t mantissa) {
  double value = 0;
  const std::string_view given = word();
  if (given.empty()) throw Refusal("the line ends before its value");
  const std::string text = with_c_exponent(given, mantissa);
  if (parse_real(text.data(), text.data() + text.size(), value) != text.data() + text.size()) {
    const bool has_comma = given.find(',') != std::string_view::npos;
    throw Refusal(fmt::format("the value {} is no number{}", quoted_word(given),
                              has_comma ? "; the decimal mark is a point" : ""));
  }
  if (!std::isfinite(value))
    throw Refusal(fmt::format("the value {} is no finite f64 number", quoted_word(given)));
  return value;
}

}  // namespace twinkern::sparse
