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

Strings macros_tested_by(const Strings& condition) {
  Strings names = slice(condition, 1, condition.size());
  std::erase_if(names, [](const std::string& word) {
    return !is_identifier(word) || is_compilers_macro(word);
  });
  return names;
}

}  // namespace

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
    }
    const bool opens = words[0].starts_with("if");
    const bool is_guard = opens && i + 1 < all.size() && is_include_guard(words, all[i + 1].words);
    if (opens) are_conditions.push_back(!is_guard);
    if (is_guard || !(opens || words[0].starts_with("elif"))) continue;
    const Place& place = all[i].place;
    for (const std::string& name : macros_tested_by(words))
      tested.push_back({name, place.file == 0 ? file : source.files[place.file], place.line});
  }
}

}  // namespace twinkern::c_source
