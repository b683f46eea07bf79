#pragma once

#include <map>
#include <vector>

#include "core/device/compiler.hpp"
#include "core/system/files.hpp"

namespace twinkern {

struct Directives {
  Strings included;  ///< Each entry is the text that follows an #include or a __has_include.
  std::multimap<std::string, std::string> macros;  ///< A name maps to each of its replacements.
};

Directives read_directives(const std::string& text);

/// HeaderFinder finds the files that a compiler may read besides the source. OpenCL's drivers do
/// not report which files they read, and their predefined macros are unknown, so the finder errs
/// towards too many. The finder evaluates no #if, takes a name from every folder that has it, and
/// for an #include of a macro takes every file whose name can be put together from the macro's
/// words.
class HeaderFinder {
 public:
  /// The order of the headers does not depend on the working folder.
  std::vector<Path> headers_of(const Program& program, Language language);

 private:
  std::map<Path, Directives> directives_;  ///< Each header is parsed only once.
};

}  // namespace twinkern
