#pragma once

#include <map>
#include <vector>

#include "core/device/compiler.hpp"
#include "core/system/files.hpp"

namespace twinkern {

/// What the preprocessor's directives in one text refer to.
struct Directives {
  Strings included;                                ///< what follows each #include or __has_include
  std::multimap<std::string, std::string> macros;  ///< each name with its replacement
};

Directives read_directives(const std::string& text);

/// Finds the files that a compiler may read besides the source. OpenCL's drivers do not tell which
/// they did read, and their predefined macros are unknown. So it errs towards too many: it reads no
/// #if, takes a name from every folder that has it, and for an #include of a macro takes every file
/// whose name can be put together from the macro's words.
class HeaderFinder {
 public:
  /// In an order that does not depend on the working folder.
  std::vector<Path> headers_of(const Program& program, Language language);

 private:
  std::map<Path, Directives> directives_;  ///< of each header read so far
};

}  // namespace twinkern
