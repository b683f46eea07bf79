#include "ptx_tools/count.hpp"

#include "ptx_tools/lexer.hpp"

namespace twinkern::ptx {
namespace {

std::string_view next_within(Lexer& lexer, const char* what) {
  const std::string_view token = lexer.next();
  if (token.empty()) {
    throw SyntaxError("line " + std::to_string(lexer.line()) + ": the PTX ends inside " + what);
  }
  return token;
}

void skip_past(Lexer& lexer, std::string_view end) {
  while (next_within(lexer, "a statement") != end) {
  }
}

void count_body(Lexer& lexer, FunctionCount& function) {
  for (int depth = 1; depth > 0;) {
    const std::string_view token = next_within(lexer, "a function");
    if (token == "{" || token == "}") {
      depth += token == "{" ? 1 : -1;
    } else if (token == "@") {
      if (lexer.next() == "!") lexer.next();
    } else if (token == ".loc" || token == ".file") {  // these end with the line, not with ';'
      lexer.skip_line();
    } else if (lexer.peek() == ":") {
      lexer.next();
    } else if (token != ";") {
      if (token[0] != '.') {
        ++function.instructions;
        ++function.opcodes[std::string(token)];
      }
      skip_past(lexer, ";");
    }
  }
}

/// From after `.entry` or `.func`.
void read_function(Lexer& lexer, bool is_entry, ModuleCount& module) {
  FunctionCount function{"", is_entry};
  for (int parentheses = 0;;) {
    const std::string_view token = next_within(lexer, "a function's head");
    if (token == ";") return;
    if (token == "{") break;
    if (token == ".pragma") {
      skip_past(lexer, ";");
    } else if (token == "(" || token == ")") {
      parentheses += token == "(" ? 1 : -1;
    } else if (parentheses == 0 && function.name.empty() && token[0] != '.') {
      function.name = token;
    }
  }
  count_body(lexer, function);
  module.functions.push_back(std::move(function));
}

}  // namespace

ModuleCount count_instructions(std::string_view text) {
  ModuleCount module;
  Lexer lexer(text);
  for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
    if (token == ".version") module.version = lexer.next();
    if (token == ".target") module.target = lexer.next();
    if (token == ".entry" || token == ".func") read_function(lexer, token == ".entry", module);
  }
  if (module.version.empty()) throw SyntaxError("no .version directive: this is not PTX");
  return module;
}

}  // namespace twinkern::ptx
