#pragma once

#include <gmock/gmock.h>

#include "core/system/files.hpp"
#include "core/util/text.hpp"
#include "ptx_tools/diff/diff.hpp"
#include "ptx_tools/ir/lowering.hpp"
#include "ptx_tools/parse/parser.hpp"

namespace twinkern::test {

inline const std::string ptx_header = ".version 8.0\n.target sm_90\n.address_size 64\n";

/// The kernel has two parameters, `x` and `y`, and registers of every usual kind.
inline std::string kernel(const std::string& body, const std::string& name = "k") {
  return ".entry " + name +
         "(.param .u64 x, .param .u64 y) { .reg .pred %p<9>; .reg .b16 %rs<9>; .reg .b32 %r<99>; "
         ".reg .f32 %f<99>; .reg .b64 %rd<99>; .reg .f64 %fd<99>;\n" +
         body + "\n}\n";
}

inline std::string module_of(const std::string& body) { return ptx_header + kernel(body); }

inline std::string sample_ptx(const std::string& name) {
  return read_file("tests/data/ptx/" + name + ".ptx");
}

/// Returns the module's last function.
inline ptx::Routine routine_of(const std::string& text) {
  const ptx::Module module = ptx::parse(text);
  return ptx::lower_function(module, ptx::globals_of(module), module.functions.back());
}

struct Compared {
  Compared(const std::string& first, const std::string& second,
           const ptx::Selection& selection = {})
      : a{"a", ptx::parse(first)}, b{"b", ptx::parse(second)}, diff(a, b, {"A", "B"}, selection) {}

  /// Returns one character for each row of the first function that is not the same: ~, c, m, - or
  /// +.
  [[nodiscard]] std::string changes() const {
    std::string letters;
    for (const ptx::Row& row : diff.functions.at(0).ptx.rows) {
      if (row.change != ptx::Change::same) letters += " ~cm-+"[static_cast<int>(row.change)];
    }
    return letters;
  }

  ptx::Listing a;
  ptx::Listing b;
  ptx::ModuleDiff diff;
};

inline std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  // `replace` throws where `old` is not in the text.
  return text.replace(text.find(old), old.size(), fresh);
}

}  // namespace twinkern::test
