#include "ptx_tools/parse/parser.hpp"

#include <fmt/core.h>

#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/parse/limits.hpp"
#include "ptx_tools/parse/statement_parser.hpp"

namespace twinkern::ptx {
namespace {

/// Unquotes a path, and undoes LLVM's escapes: a doubled backslash, and three octal digits.
std::string unquote(std::string_view text) {
  text = text.substr(1, text.size() - 2);
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view next = text[i] == '\\' ? text.substr(i + 1, 3) : "";
    if (next.starts_with('\\')) {
      plain += text[++i];
    } else if (next.size() == 3 && next.find_first_not_of("01234567") == std::string_view::npos) {
      plain += static_cast<char>(integer_value('0' + std::string(next)).value_or('?'));
      i += 3;
    } else {
      plain += text[i];
    }
  }
  return plain;
}

class Parser {
 public:
  explicit Parser(Module& module)
      : module_(module), cursor_(module.text), statements_(cursor_, module) {}

  void run() {
    while (cursor_.at(TokenKind::raw)) item();
    if (cursor_.token().text != ".version") refuse_start();
    while (!cursor_.at(TokenKind::end)) item();
    if (module_.target.empty()) cursor_.expected("a .target directive");
  }

 private:
  [[noreturn]] void refuse_start() const {
    const Token& token = cursor_.token();
    if (token.text == "Fatbin") {
      cursor_.fail(token, "this is a listing of cuobjdump's; name the binary itself");
    }
    cursor_.fail(token, token.kind == TokenKind::end
                            ? "there is no PTX here: no .version directive"
                            : "this is not PTX, which begins with a .version directive");
  }

  [[nodiscard]] std::uint32_t position() const { return module_.statements.size(); }

  /// Returns whether .entry or .func comes next, after any known or unknown words of linkage.
  [[nodiscard]] bool at_function() const {
    const std::string_view first = cursor_.token().text;
    if (is_known_directive(first)) return false;
    for (Cursor ahead = cursor_; ahead.at(TokenKind::directive);) {
      const Token word = ahead.take();
      if (is_function_word(word.text)) return true;
      if (ahead.token().starts_line && !is_linkage(word.text)) break;
    }
    return false;
  }

  void item() {
    if (cursor_.accept(';')) return;
    if (at_function()) {
      if (module_.target.empty()) cursor_.expected("a .target directive");
      module_.items.push_back({true, static_cast<std::uint32_t>(module_.functions.size())});
      module_.functions.push_back(function());
      return;
    }
    module_.items.push_back({false, position()});
    if (cursor_.at(TokenKind::raw)) {
      statements_.single(StatementKind::raw);
    } else if (cursor_.at(TokenKind::directive)) {
      directive(false);
    } else {
      cursor_.expected("a directive");
    }
  }

  void directive(bool in_function) {
    const Token first = cursor_.token();
    statements_.directive(in_function);
    const Statement& statement = module_.statements.back();
    if (first.text == ".file") {
      add_file(module_.operand(statement, 0));
    } else if (first.text == ".version") {
      if (!module_.version.empty()) {
        cursor_.fail(first, "a second .version directive; a file holds one module");
      }
      module_.version = module_.operand(statement, 0);
    } else if (first.text == ".target" && module_.target.empty()) {
      module_.target = module_.operand(statement, 0);
      for (const std::uint32_t index : statement.operands.indices()) {
        const std::string_view word = module_.view(module_.operands[index]);
        if (word.starts_with("sm_") || word.starts_with("compute_")) module_.target = word;
      }
    }
  }

  /// Records a .file directive's number and path. LLVM may write the path as a folder and a name.
  void add_file(std::string_view operand) {
    std::uint32_t number = 0;
    std::string path;
    for_each_token(operand, [&](const Token& token) {
      if (token.kind == TokenKind::number) {
        number = integer_value(token.text).value_or(0);
      } else {
        const std::string part = unquote(token.text);
        path = path.empty() || part.starts_with('/') ? part : path + '/' + part;
      }
    });
    module_.files[number] = path;
  }

  Range parameter_list() {
    const std::uint32_t first = position();
    if (cursor_.accept('(') && !cursor_.accept(')')) {
      do {
        statements_.parameter();
      } while (cursor_.accept(','));
      cursor_.expect(')', "',' or ')'");
    }
    return {first, position()};
  }

  /// Before PTX 2.3 a prototype had no semicolon, and ended where the next item began.
  [[nodiscard]] bool at_next_item() const {
    const std::string_view word = cursor_.token().text;
    return is_linkage(word) || is_function_word(word) || is_state_space(word) || is_debug(word);
  }

  Function function() {
    const Token first = cursor_.token();
    Function function{.line = first.line};
    while (!is_function_word(cursor_.token().text)) cursor_.take();
    function.is_entry = cursor_.take().text == ".entry";
    while (cursor_.accept(TokenKind::directive)) {
      // A directive here may have arguments, as in `.attribute(.unified(1, 2))`.
      if (cursor_.at('(')) statements_.skip_brackets();
    }
    function.head = cursor_.since(first);
    function.returns = parameter_list();
    function.name = cursor_.since(cursor_.expect(TokenKind::name, "a function's name"));
    function.has_parameter_list = cursor_.at('(');
    function.parameters = parameter_list();
    function.attributes.begin = position();
    while (cursor_.at(TokenKind::directive) && !at_next_item()) statements_.attribute();
    function.attributes.end = position();
    if (cursor_.accept(';') || (!function.is_entry && at_next_item())) return function;
    cursor_.expect('{', "a function's body");
    function.has_body = true;
    function.body.begin = position();
    body(function);
    function.body.end = position();
    return function;
  }

  void body(const Function& function) {
    const auto unclosed = [&] {
      cursor_.expected(fmt::format("the '}}' of the function of line {}", function.line));
    };
    for (std::size_t depth = 1; depth > 1 || !cursor_.accept('}');) {
      if (cursor_.at(TokenKind::name) || cursor_.at('@')) {
        statements_.instruction_or_label();
      } else if (cursor_.at(TokenKind::directive)) {
        if (at_function()) unclosed();
        directive(true);
      } else if (cursor_.at('{')) {
        if (++depth > max_nesting) {
          cursor_.fail(cursor_.token(),
                       fmt::format("scopes nest deeper than the limit of {}", max_nesting));
        }
        statements_.single(StatementKind::open);
      } else if (cursor_.at('}')) {
        --depth;
        statements_.single(StatementKind::close);
      } else if (cursor_.at(TokenKind::raw)) {
        statements_.single(StatementKind::raw);
      } else if (cursor_.at(TokenKind::end)) {
        unclosed();
      } else {
        cursor_.expect(';', "a statement");
      }
    }
  }

  Module& module_;
  Cursor cursor_;
  StatementParser statements_;
};

}  // namespace

Module parse(std::string text) {
  if (text.size() > max_file_bytes) throw SyntaxError(1, 1, "the text is over the limit of 1 GiB");
  // Trailing NULs are dropped: a driver's PTX ends with one, and an editor may add a line end.
  const std::size_t last = text.find_last_not_of(std::string_view("\0\r\n", 3));
  text.resize(std::min(text.size(), text.find('\0', last + 1)));
  Module module;
  module.text = std::move(text);
  Parser(module).run();
  return module;
}

}  // namespace twinkern::ptx
