#include "ptx_tools/parse/statement_parser.hpp"

#include <fmt/core.h>

#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/parse/limits.hpp"

namespace twinkern::ptx {
namespace {

bool is_closer(const Token& token) { return token.is(')') || token.is(']') || token.is('}'); }

char closer_of(const Token& token) {
  if (token.is('(')) return ')';
  if (token.is('[')) return ']';
  return token.is('{') ? '}' : '\0';
}

bool is_version(std::string_view text) {
  const auto dot = text.find('.');
  return dot != std::string_view::npos && integer_value(text.substr(0, dot)) &&
         integer_value(text.substr(dot + 1));
}

}  // namespace

void StatementParser::count_part(const Token& first) {
  if (++parts_ > max_parts) {
    cursor_.fail(first, fmt::format("the limit is {} statements and operands", max_parts));
  }
}

Statement& StatementParser::begin(StatementKind kind, const Token& first) {
  count_part(first);
  statement_ = &module_.statements.emplace_back(
      Statement{kind, first.line, cursor_.since(first), {}, {operand_count_, operand_count_}});
  return *statement_;
}

void StatementParser::add_operand(const Token& first) {
  count_part(first);
  module_.operands.push_back(cursor_.since(first));
  statement_->operands.end = ++operand_count_;
}

void StatementParser::single(StatementKind kind) { begin(kind, cursor_.take()); }

void StatementParser::bracket_step(std::string& closers) {
  const Token& token = cursor_.token();
  if (const char closer = closer_of(token)) {
    if (closers.size() == max_nesting) {
      cursor_.fail(token, fmt::format("brackets nest deeper than the limit of {}", max_nesting));
    }
    closers += closer;
  } else if (!closers.empty() && (is_closer(token) || token.kind == TokenKind::end)) {
    if (!token.is(closers.back())) cursor_.expected(fmt::format("'{}'", closers.back()));
    closers.pop_back();
  }
  cursor_.advance();
}

void StatementParser::skip_brackets() {
  std::string closers;
  do {
    bracket_step(closers);
  } while (!closers.empty());
}

bool StatementParser::ends_operand(Grammar grammar) const {
  const Token& token = cursor_.token();
  if (token.kind == TokenKind::end || token.is(',') || token.is(';') || is_closer(token))
    return true;
  return grammar == Grammar::attribute && (token.kind == TokenKind::directive || token.is('{'));
}

/// Rejects two values in a row, which is how a missing comma or semicolon shows.
void StatementParser::expression_step(bool& after_value, std::size_t depth) const {
  const Token& token = cursor_.token();
  const bool is_value = token.kind == TokenKind::name || token.kind == TokenKind::number;
  // Within an operand, a directive can only be a cast, (.s64), or follow an address, [a].unified.
  const bool stray_directive =
      token.kind == TokenKind::directive && depth == 0 && (token.starts_line || !after_value);
  if ((is_value && after_value) || stray_directive || token.is('@') || token.is(';') ||
      token.kind == TokenKind::raw) {
    cursor_.expected(depth == 0 ? "',' or ';'" : "',' or a closing bracket");
  }
  after_value = is_value || token.is(']') || token.is('}');
}

void StatementParser::operand(Grammar grammar) {
  if (ends_operand(grammar)) cursor_.expected("an operand");
  const Token first = cursor_.token();
  std::string closers;
  bool after_value = false;
  do {
    if (grammar == Grammar::expression) expression_step(after_value, closers.size());
    bracket_step(closers);
  } while (!closers.empty() ||
           !(ends_operand(grammar) || (grammar == Grammar::line && cursor_.token().starts_line)));
  add_operand(first);
}

void StatementParser::operands(Grammar grammar) {
  if (ends_operand(grammar) && !cursor_.at(',')) return;
  do {
    operand(grammar);
  } while (cursor_.accept(','));
}

void StatementParser::instruction_or_label() {
  const Token first = cursor_.token();
  Span guard;
  if (cursor_.accept('@')) {
    cursor_.accept('!');
    cursor_.expect(TokenKind::name, "a predicate");
    guard = cursor_.since(first);
  }
  const Token opcode = cursor_.expect(TokenKind::name, "an instruction");
  if (guard.size == 0 && cursor_.at(':')) {
    begin(StatementKind::label, opcode);
    cursor_.take();
    return;
  }
  if (opcode.text[0] == '%' || opcode.text[0] == '$') {
    cursor_.fail(opcode, "expected an instruction, or a label with its ':'");
  }
  while (cursor_.at(TokenKind::directive) && !cursor_.token().starts_line) cursor_.take();
  begin(StatementKind::instruction, opcode).guard = guard;
  operands(Grammar::expression);
  cursor_.expect(';', "';'");
}

void StatementParser::qualifiers() {
  const Token first = cursor_.token();
  while (cursor_.at(TokenKind::directive)) {
    if (is_function_word(cursor_.token().text)) cursor_.expected("a name to declare");
    const Token qualifier = cursor_.take();
    if (qualifier.text == ".align") {
      cursor_.expect(TokenKind::number, "an alignment");
    } else if (cursor_.at('(') || cursor_.at('[')) {
      // Brackets follow a qualifier in .attribute(.managed) and .const[2].
      skip_brackets();
    }
  }
  begin(StatementKind::declaration, first);
}

void StatementParser::declarator() {
  if (!cursor_.at(TokenKind::name)) cursor_.expected("a name to declare");
  operand(Grammar::expression);
}

void StatementParser::parameter() {
  if (!cursor_.at(TokenKind::directive)) cursor_.expected("a parameter");
  qualifiers();
  declarator();
}

void StatementParser::attribute() {
  const Token name = cursor_.take();
  begin(name.text == ".pragma" ? StatementKind::directive : StatementKind::bare_directive, name);
  operands(Grammar::attribute);
  if (name.text == ".pragma") cursor_.expect(';', "';'");
}

void StatementParser::header(std::string_view name) {
  if (name == ".target") {
    do {
      add_operand(cursor_.expect(TokenKind::name, "a target such as sm_90"));
    } while (cursor_.accept(','));
    return;
  }
  const std::string_view text = cursor_.token().text;
  if (name == ".version" && !is_version(text)) cursor_.expected("a version such as 8.0");
  if (name == ".address_size" && text != "32" && text != "64") cursor_.expected("32 or 64");
  add_operand(cursor_.take());
}

void StatementParser::debug(std::string_view name) {
  const Token first = cursor_.token();
  if (name == ".section") {
    if (!cursor_.accept(TokenKind::directive)) cursor_.expect(TokenKind::name, "a section's name");
    if (!cursor_.at('{')) cursor_.expected("'{'");
    skip_brackets();
    add_operand(first);
    return;
  }
  cursor_.expect(TokenKind::number, "a file's number");
  const TokenKind rest = name == ".file" ? TokenKind::string : TokenKind::number;
  cursor_.expect(rest, name == ".file" ? "a file's name" : "a line number");
  while (cursor_.accept(rest)) {
  }
  add_operand(first);
  // A .file may go on with a modification time and a size, and a .loc with
  // `function_name LABEL+OFFSET` and `inlined_at FILE LINE COLUMN`.
  while (cursor_.accept(',')) {
    const Token part = cursor_.token();
    if (!cursor_.accept(TokenKind::name)) cursor_.expect(TokenKind::number, "an operand");
    if (part.text == "function_name" && !cursor_.accept(TokenKind::directive))
      cursor_.expect(TokenKind::name, "a label");
    while (cursor_.accept(TokenKind::number) || cursor_.accept('+')) {
    }
    add_operand(part);
  }
}

/// An unknown directive has no known grammar, so it ends with its semicolon or its line. Outside a
/// function, a block that follows can only belong to the directive.
void StatementParser::unknown(bool in_function) {
  if (!cursor_.token().starts_line) operands(Grammar::line);
  if (!in_function && cursor_.at('{')) {
    const Token block = cursor_.token();
    skip_brackets();
    if (statement_->operands.size() == 0) {
      add_operand(block);
    } else {
      const Span span = cursor_.since(block);
      module_.operands.back().size = span.begin + span.size - module_.operands.back().begin;
    }
  } else if (!cursor_.at(';') && !cursor_.token().starts_line && !cursor_.at('}')) {
    cursor_.expected("';' or a new line");
  }
  if (cursor_.accept(';')) statement_->kind = StatementKind::directive;
}

void StatementParser::directive(bool in_function) {
  const std::string_view name = cursor_.token().text;
  if (is_state_space(name) || is_linkage(name)) {
    qualifiers();
    do {
      declarator();
    } while (cursor_.accept(','));
    cursor_.expect(';', "';'");
    return;
  }
  single(needs_semicolon(name) ? StatementKind::directive : StatementKind::bare_directive);
  if (is_debug(name)) {
    debug(name);
  } else if (is_header(name)) {
    header(name);
  } else if (needs_semicolon(name)) {
    operands(name == ".callprototype" ? Grammar::free : Grammar::expression);
    cursor_.expect(';', "';'");
  } else {
    unknown(in_function);
  }
}

}  // namespace twinkern::ptx
