#pragma once

#include <fmt/core.h>

#include <string>

namespace twinkern::oracle {

/// Gives text such as "{%i2, %i3}".
inline std::string register_list(const char* stem, unsigned first, unsigned count) {
  std::string list;
  for (unsigned k = 0; k < count; ++k)
    list += fmt::format("{}{}{}", k == 0 ? "{" : ", ", stem, first + k);
  return list + "}";
}

}  // namespace twinkern::oracle
