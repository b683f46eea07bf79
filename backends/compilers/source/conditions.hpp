#pragma once

#include <map>
#include <set>

#include "core/util/source_words.hpp"

namespace twinkern::c_source {

struct TestedMacro {
  std::string name;
  std::string file;
  std::size_t line = 0;
  bool is_expanded = false;  ///< Its value is tested, and not only whether it has one.
};

/// MacroUses tell which macros the directives of some source files test and define.
struct MacroUses {
  std::vector<TestedMacro> tested{};  ///< Include guards and compilers' macros are left out.
  std::set<std::string> always_defined{};
  std::set<std::string> sometimes_defined{};  ///< These are defined under a condition.
  std::map<std::string, Strings> named_by{};  ///< A macro's definitions have these names in them.

  /// Gives `tested`, and the macros that their values depend on.
  [[nodiscard]] std::vector<TestedMacro> all_tested() const;
  /// Adds a file that is not preprocessed.
  void add(const std::string& file, const std::string& text);
};

}  // namespace twinkern::c_source
