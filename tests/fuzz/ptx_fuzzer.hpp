#pragma once

#include <string>

namespace twinkern::test {

/// This byte separates an input into two modules, which are then diffed.
constexpr char fuzz_separator = '\1';

/// Runs any bytes through all the PTX tools, and returns whether they parsed as PTX. Throws
/// std::logic_error if a tool violates an invariant.
bool check_ptx_tools(const std::string& input);

}  // namespace twinkern::test
