#pragma once

#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

/// Returns the module's text with every operation that rounds to nearest changed to round up, or
/// down. The result of an approximate f32 function is moved the same way, by the error that the PTX
/// manual allows it. Rounding to whole numbers stays as it is. Every line keeps its number.
std::string round_one_way(const Module& module, bool up);

}  // namespace twinkern::ptx
