#pragma once

#include <regex>
#include <string>

namespace twinkern {

/// On a CPU, `rint` and its kin follow the rounding mode, so that switching the mode would move
/// their results by whole numbers, which no rounding error does.
inline bool rounds_to_whole_numbers(const std::string& source) {
  static const std::regex call(R"(\b(l{0,2}rint|nearbyint)f?\b|2u?(int|ll)_rn\b|_rte\b)");
  return std::regex_search(source, call);
}

}  // namespace twinkern
