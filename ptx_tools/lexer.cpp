#include "ptx_tools/lexer.hpp"

#include <algorithm>
#include <cctype>

namespace twinkern::ptx {
namespace {

bool is_word_letter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '%' ||
         c == '.';
}

}  // namespace

void Lexer::skip_blanks() {
  while (!text_.empty()) {
    std::size_t length = 1;
    if (text_.starts_with("//")) {
      length = std::min(text_.find('\n'), text_.size());
    } else if (text_.starts_with("/*")) {
      length = std::min(text_.find("*/", 2), text_.size() - 2) + 2;
    } else if (static_cast<unsigned char>(text_[0]) > ' ') {
      return;
    }
    line_ += std::count(text_.begin(), text_.begin() + length, '\n');
    text_.remove_prefix(length);
  }
}

std::string_view Lexer::next() {
  skip_blanks();
  if (text_.empty()) return {};
  std::size_t length = 1;
  if (text_[0] == '"') {
    length = std::min(text_.find('"', 1), text_.size() - 1) + 1;
  } else if (is_word_letter(text_[0])) {
    while (length < text_.size()) {
      if (is_word_letter(text_[length])) {
        ++length;
      } else if (text_.substr(length).starts_with("::")) {
        length += 2;
      } else {
        break;
      }
    }
  }
  const std::string_view token = text_.substr(0, length);
  text_.remove_prefix(length);
  return token;
}

void Lexer::skip_line() {
  for (Lexer ahead = *this; !ahead.next().empty() && ahead.line_ == line_;) *this = ahead;
}

}  // namespace twinkern::ptx
