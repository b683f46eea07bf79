#include "runner/source/source_file.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace twinkern::source {
namespace {

bool is_name_letter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

class Scanner {
 public:
  explicit Scanner(const std::string& text) : text_(text) {}

  /// The first list is the code, and each further one a directive.
  std::vector<std::vector<Token>> run() {
    std::vector<std::vector<Token>> lists(1);
    while (skip_blanks()) {
      if (starts_line_ && text_[at_] == '#') {
        lists.emplace_back();
        is_in_directive_ = true;
      }
      starts_line_ = false;
      const std::size_t begin = at_;
      const TokenKind kind = scan();
      (is_in_directive_ ? lists.back() : lists[0])
          .push_back({text_.substr(begin, at_ - begin), kind, begin, line_});
      line_ += std::count(&text_[begin], &text_[at_], '\n');
    }
    return lists;
  }

 private:
  [[nodiscard]] bool sees(std::string_view word) const {
    return text_.compare(at_, word.size(), word) == 0;
  }

  void skip_to(std::size_t place) {
    place = std::min(place, text_.size());
    line_ += std::count(&text_[at_], &text_[place], '\n');
    at_ = place;
  }

  bool skip_blanks() {
    while (at_ < text_.size()) {
      if (sees("//")) {
        skip_to(text_.find('\n', at_));
      } else if (sees("/*")) {
        skip_to(std::min(text_.find("*/", at_ + 2), text_.size()) + 2);
      } else if (sees("\\\n")) {
        skip_to(at_ + 2);
      } else if (std::isspace(static_cast<unsigned char>(text_[at_])) != 0) {
        if (sees("\n")) {
          starts_line_ = true;
          is_in_directive_ = false;
        }
        skip_to(at_ + 1);
      } else {
        return true;
      }
    }
    return false;
  }

  void scan_number() {
    const auto is_exponent_sign = [&] {
      return (sees("+") || sees("-")) && std::string_view("eEpP").find(text_[at_ - 1]) < 4;
    };
    for (++at_; is_name_letter(text_[at_]) || sees(".") || sees("'") || is_exponent_sign();) ++at_;
  }

  void scan_literal() {
    const char quote = text_[at_++];
    while (at_ < text_.size() && text_[at_] != quote && text_[at_] != '\n')
      at_ += text_[at_] == '\\' ? 2 : 1;
    at_ = std::min(at_, text_.size());
    if (text_[at_] == quote) ++at_;
  }

  TokenKind scan() {
    if (is_digit(text_[at_]) || (sees(".") && is_digit(text_[at_ + 1]))) {
      scan_number();
      return TokenKind::number;
    }
    if (is_name_letter(text_[at_])) {
      while (is_name_letter(text_[at_])) ++at_;
      return TokenKind::name;
    }
    if (sees("\"") || sees("'")) {
      scan_literal();
      return TokenKind::literal;
    }
    constexpr std::array pairs{
        "->", "::", "++", "--", "/=", "*=", "+=", "-=", "==", "!=", "<=", ">=", "&&", "||"};
    at_ += std::ranges::any_of(pairs, [&](const char* pair) { return sees(pair); }) ? 2 : 1;
    return TokenKind::sign;
  }

  const std::string& text_;
  std::size_t at_ = 0;
  std::uint64_t line_ = 1;
  bool starts_line_ = true;
  bool is_in_directive_ = false;
};

/// A bracket without a partner, as the branches of an #if can leave one, is its own.
void pair_brackets(std::vector<Token>& tokens) {
  std::array<std::vector<std::size_t>, 3> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    Token& token = tokens[i];
    token.partner = i;
    if (token.kind == TokenKind::end) open = {};
    const std::size_t bracket = std::string_view("()[]{}").find(token.text);
    if (token.text.size() != 1 || bracket == std::string_view::npos) continue;
    std::vector<std::size_t>& stack = open.at(bracket / 2);
    if (bracket % 2 == 0) {
      stack.push_back(i);
    } else if (!stack.empty()) {
      tokens[token.partner = stack.back()].partner = i;
      stack.pop_back();
    }
  }
}

/// Gives the index of the name of the function whose head this is, or the head's end.
std::size_t function_name_in(const File& file, Range head) {
  std::size_t name = head.end;
  for (std::size_t i = head.first; i < head.end && !file.at(i).is({":"});
       i = std::max(i, file.at(i).partner) + 1) {
    if (file.at(i).kind == TokenKind::name && file.at(i + 1).is({"("}) &&
        !file.at(i).is({"__attribute__", "__launch_bounds__", "__align__", "alignas", "noexcept"}))
      name = i;
  }
  return name;
}

std::vector<Function> find_functions(const File& file) {
  std::vector<Function> functions;
  for (std::size_t i = 0, start = 0; i < file.code_end; ++i) {
    const std::size_t name = file.at(i).is({"{"}) ? function_name_in(file, {start, i}) : i;
    if (name < i) {
      functions.push_back({file.at(name).text,
                           {start, name},
                           file.list_in({name + 2, file.at(name + 1).partner}),
                           {i + 1, std::max(file.at(i).partner, i + 1)}});
      i = file.at(i).partner;
    }
    if (file.at(i).is({";", "{", "}"})) start = i + 1;
  }
  return functions;
}

/// Gives the index after the statement that starts at `at`.
std::size_t statement_end(const File& file, std::size_t at) {
  while (file.at(at).is({"for", "while", "if", "switch", "do"})) {
    if (file.at(at).is({"do"}) && file.at(at + 1).is({"{"})) break;
    at = std::max(at + 1, file.at(at + 1).partner + (file.at(at).is({"do"}) ? 0 : 1));
  }
  if (file.at(at).is({"{"})) return file.at(at).partner + 1;
  while (file.at(at).kind != TokenKind::end && !file.at(at).is({";"}))
    at = std::max(at, file.at(at).partner) + 1;
  return at + 1;
}

Range pragma_before(const File& file, std::size_t loop) {
  for (const Range directive : file.directives) {
    const std::size_t begin = file.at(directive.first).begin;
    if (begin > file.at(loop - 1).begin && begin < file.at(loop).begin &&
        file.at(directive.first + 2).is({"unroll", "nounroll"}))
      return directive;
  }
  return {};
}

}  // namespace

bool Token::is(std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, text) != texts.end();
}

File::File(std::string file_path, std::string file_text, bool is_included)
    : path(std::move(file_path)), text(std::move(file_text)), is_header(is_included) {
  for (const std::vector<Token>& list : Scanner(text).run()) {
    if (tokens.empty()) {
      code_end = list.size();
    } else {
      directives.push_back({tokens.size(), tokens.size() + list.size()});
    }
    tokens.insert(tokens.end(), list.begin(), list.end());
    tokens.emplace_back();
  }
  pair_brackets(tokens);
  functions = find_functions(*this);
}

const Token& File::at(std::size_t index) const {
  static const Token outside;
  return index < tokens.size() ? tokens[index] : outside;
}

std::size_t File::find(Range range, std::initializer_list<std::string_view> texts) const {
  for (std::size_t i = range.first; i < range.end; ++i) {
    if (at(i).is(texts)) return i;
  }
  return range.end;
}

bool File::has(Range range, std::initializer_list<std::string_view> texts) const {
  return find(range, texts) < range.end;
}

std::string File::text_of(Range range) const {
  if (range.end <= range.first) return "";
  return text.substr(at(range.first).begin, at(range.end - 1).end() - at(range.first).begin);
}

std::vector<Range> File::list_in(Range range) const {
  std::vector<Range> items;
  std::size_t first = range.first;
  for (std::size_t i = first; i < range.end; i = std::max(i, at(i).partner) + 1) {
    if (!at(i).is({","})) continue;
    items.push_back({first, i});
    first = i + 1;
  }
  if (first < range.end) items.push_back({first, range.end});
  return items;
}

std::vector<Range> File::statements_in(Range range) const {
  std::vector<Range> statements;
  for (std::size_t first = range.first; first < range.end;) {
    const std::size_t end = find({first, range.end}, {";", "{", "}"});
    if (end > first) statements.push_back({first, end});
    first = end + 1;
  }
  return statements;
}

std::vector<Loop> File::loops_in(Range range) const {
  std::vector<Loop> loops;
  for (std::size_t i = range.first; i < range.end; ++i) {
    const bool ends_do = at(i).is({"while"}) && at(at(i + 1).partner + 1).is({";"});
    if (!at(i).is({"for", "while", "do"}) || ends_do) continue;
    for (Loop& outer : loops) outer.is_innermost = outer.is_innermost && outer.tokens.end <= i;
    loops.push_back({{i, std::min(statement_end(*this, i), range.end)}, pragma_before(*this, i)});
  }
  return loops;
}

}  // namespace twinkern::source
