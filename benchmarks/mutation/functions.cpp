#include "benchmarks/mutation/functions.hpp"

#include <algorithm>
#include <regex>

#include "benchmarks/mutation/conditionals.hpp"
#include "core/util/errors.hpp"

namespace twinkern::mutation {
namespace {

std::vector<Token> tokens_of(const std::string& line, std::size_t offset, bool is_fixed) {
  static const std::regex token(
      R"re(//.*|"[^"]*"|\d[\d.]*(e[-+]?\d+)?\w*|\w+|<<=?|>>=?|&&|\|\||\+\+|--|[-+*/%^|&<>=!]=|\S)re");
  std::vector<Token> tokens;
  for (std::sregex_iterator at(line.begin(), line.end(), token), end; at != end; ++at) {
    const auto column = static_cast<std::size_t>(at->position());
    if (!at->str().starts_with("//"))
      tokens.push_back(
          {at->str(), offset + column, column == 0 || line[column - 1] == ' ', is_fixed});
  }
  return tokens;
}

/// `directive` must hold a whole #define, since the name and the body are found by position.
Function macro_of(const std::vector<Token>& directive) {
  Function macro{directive.at(2).text, true, {directive.begin() + 3, directive.end()}};
  if (macro.text(0) == "(" && !macro.tokens[0].follows_space) macro.body = macro.partner(0) + 1;
  return macro;
}

std::vector<Function> all_functions(const Side& side) {
  // Blanks in place of a line's continuation join the lines, and keep every offset.
  const Strings lines = split(replace_all(side.text, "\\\n", "  "), '\n');
  const std::vector<std::size_t> uses = count_compiling_settings(lines, side.settings);
  std::vector<Function> functions;
  Function file;
  for (std::size_t i = 0, offset = 0; i < lines.size(); offset += lines[i++].size() + 1) {
    if (uses[i] == 0) continue;
    const std::vector<Token> tokens = tokens_of(lines[i], offset, uses[i] < side.settings.size());
    if (lines[i].starts_with("#define")) functions.push_back(macro_of(tokens));
    if (!lines[i].starts_with('#'))
      file.tokens.insert(file.tokens.end(), tokens.begin(), tokens.end());
  }
  for (std::size_t at = 0; at < file.tokens.size(); at = file.partner(at) + 1) {
    if (file.text(at) != "{" || file.text(at - 1) != ")") continue;
    const std::size_t open = file.partner(at - 1);
    const Token* tokens = file.tokens.data();
    functions.push_back(
        {file.text(open - 1), false, {tokens + open, tokens + file.partner(at) + 1}, at - open});
  }
  return functions;
}

}  // namespace

const std::string& Function::text(std::size_t at) const {
  static const std::string none;
  return at < tokens.size() ? tokens[at].text : none;
}

bool Function::is_name(std::size_t at) const {
  return is_identifier(text(at)) && text(at - 1) != "." && text(at) != "return" &&
         text(at) != "else";
}

std::size_t Function::partner(std::size_t at) const {
  static const std::string brackets = "()[]{}";
  const std::size_t kind = text(at).size() == 1 ? brackets.find(text(at)) : std::string::npos;
  if (kind == std::string::npos) return at;
  const std::string other(1, brackets[kind ^ 1U]);
  int depth = 0;
  for (std::size_t i = at; i < tokens.size(); i = kind % 2 == 0 ? i + 1 : i - 1) {
    if (text(i) == text(at)) ++depth;
    if (text(i) == other && --depth == 0) return i;
  }
  throw InputError("the brackets of " + name + " do not pair up");
}

std::size_t Function::statement_end(std::size_t first) const {
  if (text(first) == "{") return partner(first);
  if (contains({"if", "for", "while"}, text(first))) {
    const std::size_t end = statement_end(partner(first + 1) + 1);
    return text(first) == "if" && text(end + 1) == "else" ? statement_end(end + 2) : end;
  }
  std::size_t at = first;
  while (!contains({";", ")", "]", "}", ""}, text(at))) at = partner(at) + 1;
  return at;
}

std::vector<std::size_t> Function::separators(std::size_t open) const {
  std::vector<std::size_t> places{open};
  const std::size_t close = partner(open);
  for (std::size_t at = open + 1; at < close; at = partner(at) + 1) {
    if (text(at) == ",") places.push_back(at);
  }
  places.push_back(close);
  return places;
}

bool Function::is_declared(std::size_t at) const {
  if (!is_name(at) || !contains({"=", ",", ")", ";", "["}, text(at + 1))) return false;
  return is_name(at - 1) ||
         (text(at - 1) == "*" && !tokens[at - 1].follows_space && is_name(at - 2));
}

bool Function::is_assigned(std::size_t at) const {
  if (!is_name(at)) return false;
  std::size_t next = at + 1;
  while (text(next) == "[" || text(next) == ".")
    next = text(next) == "." ? next + 2 : partner(next) + 1;
  return contains({"++", "--"}, text(at - 1)) ||
         contains({"=", "+=", "-=", "*=", "/=", "%=", "^=", "|=", "&=", "<<=", ">>=", "++", "--"},
                  text(next));
}

std::vector<Function> launched_functions(const Side& side) {
  const std::vector<Function> all = all_functions(side);
  for (const std::string& kernel : side.kernels) {
    if (!contains(names_in(all), kernel))
      throw InputError(side.source.string() + " has no kernel " + kernel);
  }
  std::vector<Function> reached;
  Strings names = side.kernels;
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (const Function& function : all) {
      if (function.name != names[i]) continue;
      reached.push_back(function);
      for (const Token& token : function.tokens) add_unique(names, token.text);
    }
  }
  return reached;
}

}  // namespace twinkern::mutation
