#pragma once

#include <string>

namespace twinkern::test {

/// Parts an input into two modules, which are diffed.
constexpr char fuzz_separator = '\1';

/// Takes any bytes through all the PTX tools. Gives whether they were PTX, and throws
/// std::logic_error where a tool breaks a promise.
bool check_ptx_tools(const std::string& input);

}  // namespace twinkern::test
