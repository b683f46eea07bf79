#include "runner/check/expected_value.hpp"

#include <algorithm>

#include "core/util/source_words.hpp"

namespace twinkern {
namespace {

using Names = std::set<std::string>;

/// No name in C has this sign, so it can mark the read among the source's words.
constexpr const char* read_mark = "@";

bool mentions_any(const Strings& words, const Names& names) {
  return std::ranges::any_of(words, [&](const std::string& word) { return names.contains(word); });
}

bool names_compare_and_swap(const std::string& word) {
  return word.starts_with("atom") &&
         (word.ends_with("cmpxchg") || word.find("compare_exchange") != std::string::npos);
}

/// Gives the variable that an assignment at this word sets, or "" where the word assigns nothing.
std::string assigned_name(const Strings& words, std::size_t at) {
  if (words[at] != "=" || at == 0 || at + 1 == words.size() || words[at + 1] == "=" ||
      !is_identifier(words[at - 1]))
    return "";
  // A union's members are one variable.
  std::size_t name = at - 1;
  while (name >= 2 && words[name - 1] == ".") name -= 2;
  return words[name];
}

/// Gives the words from `first` to the end of their expression. The arguments of a swap are left
/// out, because its result comes from memory.
Strings expression_from(const Strings& words, std::size_t first) {
  Strings expression;
  int depth = 0;
  for (std::size_t at = first; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (contains({"(", "[", "{"}, word)) ++depth;
    if (contains({")", "]", "}"}, word)) --depth;
    if (depth < 0 || word == ";" || (depth == 0 && word == ",")) break;
    expression.push_back(word);
    if (names_compare_and_swap(word)) at = c_source::closing(words, at + 1);
  }
  return expression;
}

Names variables_that_take_the_read(const Strings& body) {
  Names names{read_mark};
  for (std::size_t known = 0; known != names.size();) {
    known = names.size();
    for (std::size_t at = 0; at < body.size(); ++at) {
      const std::string name = assigned_name(body, at);
      if (!name.empty() && mentions_any(expression_from(body, at + 1), names)) names.insert(name);
    }
  }
  return names;
}

/// Gives the arguments of a call whose name stands at this word.
std::vector<Strings> arguments_at(const Strings& words, std::size_t at) {
  std::vector<Strings> arguments;
  const std::size_t end = c_source::closing(words, at + 1);
  for (std::size_t first = at + 2; first < end;) {
    arguments.push_back(expression_from(words, first));
    first += arguments.back().size() + 1;
  }
  return arguments;
}

struct OutlinedFunction {
  std::string name;
  Strings body;
};

std::vector<OutlinedFunction> outline_functions(const Strings& words) {
  std::vector<OutlinedFunction> functions;
  std::string name;
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (words[at] != "(" && words[at] != "{") continue;
    const std::size_t end = c_source::closing(words, at);
    if (words[at] == "(") name = words[at - 1];
    if (words[at] == "{") functions.push_back({name, c_source::slice(words, at, end)});
    at = end;
  }
  return functions;
}

/// Gives the source's own names for a swap: the functions and macros that hold one.
Names wrappers_of_compare_and_swap(const std::string& source,
                                   const std::vector<OutlinedFunction>& functions) {
  Names wrappers;
  for (const OutlinedFunction& function : functions) {
    // A function with a loop of its own takes an operand, such as the amount to add.
    if (std::ranges::any_of(function.body, names_compare_and_swap) &&
        !mentions_any(function.body, {"while", "for"}))
      wrappers.insert(function.name);
  }
  for (const std::string& line : split(source, '\n')) {
    const Strings words = c_source::read_words(replace_all(line, "#", "")).words;
    if (words.size() > 2 && words[0] == "define" &&
        std::ranges::any_of(words, names_compare_and_swap) &&
        !mentions_any(words, {"while", "for"}))
      wrappers.insert(words[1]);
  }
  return wrappers;
}

}  // namespace

bool is_expected_by_compare_and_swap(const std::string& source, std::size_t line,
                                     std::size_t column) {
  Strings lines = split(source, '\n');
  if (line == 0 || line > lines.size() || column == 0 || column > lines[line - 1].size())
    return false;
  lines[line - 1].insert(column - 1, read_mark);
  const std::vector<OutlinedFunction> functions =
      outline_functions(c_source::read_words(join(lines, "\n")).words);
  const auto reading = std::ranges::find_if(functions, [](const OutlinedFunction& function) {
    return contains(function.body, read_mark);
  });
  if (reading == functions.end()) return false;
  const Strings& body = reading->body;
  const Names takers = variables_that_take_the_read(body);
  const Names wrappers = wrappers_of_compare_and_swap(source, functions);
  for (std::size_t at = 0; at < body.size(); ++at) {
    if (!names_compare_and_swap(body[at]) && !wrappers.contains(body[at])) continue;
    const std::vector<Strings> arguments = arguments_at(body, at);
    if (arguments.size() > 2 && mentions_any(arguments[1], takers)) return true;
  }
  return false;
}

}  // namespace twinkern
