#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

#include "core/util/errors.hpp"
#include "core/workload/case_spec.hpp"

namespace twinkern {

/// Reads a parameter as a real number. Throws InputError unless it is 0 or far within f32's range.
inline double real_parameter(const Setup& setup, const std::string& name) {
  const std::string& text = setup.words.at(name);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (*end == '\0' && (value == 0 || (std::abs(value) >= 1e-20 && std::abs(value) <= 1e20)))
    return value;
  throw InputError(fmt::format(
      "{} is '{}', which is neither 0 nor a number of a size from 1e-20 to 1e20", name, text));
}

}  // namespace twinkern
