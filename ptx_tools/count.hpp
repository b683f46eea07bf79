#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace twinkern::ptx {

struct SyntaxError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct FunctionCount {
  std::string name;
  bool is_entry = false;
  std::uint64_t instructions = 0;
  std::map<std::string, std::uint64_t> opcodes{};  ///< with their modifiers: "ld.global.f64"
};

struct ModuleCount {
  std::string version;
  std::string target;
  std::vector<FunctionCount> functions;
};

/// An instruction is an executable statement of a function body, predicated or not, `ret`
/// included. Labels, directives, declarations and braces are not. Functions without a body are
/// left out.
ModuleCount count_instructions(std::string_view text);

}  // namespace twinkern::ptx
