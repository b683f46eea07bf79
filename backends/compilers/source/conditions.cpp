#include "backends/compilers/source/conditions.hpp"

#include <algorithm>
#include <regex>

namespace twinkern::c_source {
namespace {

/// Another `#ifndef` and `#define` of one name give a default, which an earlier header may replace.
bool is_include_guard(const Strings& test, const Strings& next) {
  static const std::regex usual_name(".*_(H|HH|HPP|CUH|CU|INCLUDED)_*");
  return next.size() >= 2 && next[0] == "define" && contains(test, next[1]) &&
         (next.size() == 2 || std::regex_match(next[1], usual_name));
}

bool is_compilers_macro(const std::string& name) {
  return name == "defined" || name.starts_with("__") ||
         contains({"_WIN32", "_WIN64", "WIN32", "WIN64", "_MSC_VER", "_OPENMP"}, name);
}

Strings macros_in(Strings words) {
  std::erase_if(words, [](const std::string& word) {
    return !is_identifier(word) || is_compilers_macro(word);
  });
  return words;
}

/// Words do not show blanks, so a name in leading brackets counts as a parameter if it comes again.
Strings macros_in_definition(const Strings& definition) {
  const Strings text = slice(definition, 2, definition.size());
  const auto close = std::ranges::find(text, ")");
  Strings names = macros_in(text);
  if (close == text.end() || text[0] != "(") return names;
  std::erase_if(names, [&](const std::string& name) {
    return std::find(text.begin(), close, name) != close &&
           std::find(close, text.end(), name) != text.end();
  });
  return names;
}

bool is_expanded_in(const Strings& condition, const std::string& name) {
  if (condition[0] != "if" && condition[0] != "elif") return false;
  for (std::size_t i = 1; i < condition.size(); ++i) {
    const std::size_t before = condition[i - 1] == "(" ? i - 2 : i - 1;
    if (condition[i] == name && condition[before] != "defined") return true;
  }
  return false;
}

}  // namespace

std::vector<TestedMacro> MacroUses::all_tested() const {
  std::vector<TestedMacro> all;
  for (const TestedMacro& first : tested) {
    Strings names{first.name};
    for (std::size_t i = 0; i < names.size(); ++i) {
      all.push_back({names[i], first.file, first.line});
      const auto found = named_by.find(names[i]);
      if (!first.is_expanded || found == named_by.end()) continue;
      for (const std::string& name : found->second) add_unique(names, name);
    }
  }
  return all;
}

void MacroUses::add(const std::string& file, const std::string& text) {
  const Words source = read_words(text);
  const std::vector<Directive>& all = source.directives;
  std::vector<bool> are_conditions;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Strings& words = all[i].words;
    if (words.empty()) continue;
    if (words[0] == "endif" && !are_conditions.empty()) are_conditions.pop_back();
    if (words[0] == "define" && words.size() > 1) {
      const bool is_conditional = std::ranges::count(are_conditions, true) > 0;
      (is_conditional ? sometimes_defined : always_defined).insert(words[1]);
      std::ranges::copy(macros_in_definition(words), std::back_inserter(named_by[words[1]]));
    }
    const bool opens = words[0].starts_with("if");
    const bool is_guard = opens && i + 1 < all.size() && is_include_guard(words, all[i + 1].words);
    if (opens) are_conditions.push_back(!is_guard);
    if (is_guard || !(opens || words[0].starts_with("elif"))) continue;
    const Place& place = all[i].place;
    for (const std::string& name : macros_in(slice(words, 1, words.size())))
      tested.push_back({name, place.file == 0 ? file : source.files[place.file], place.line,
                        is_expanded_in(words, name)});
  }
}

}  // namespace twinkern::c_source
