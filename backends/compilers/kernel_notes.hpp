#pragma once

#include "core/device/compiler.hpp"

// No CUDA compiler's command line tells what `sum<float, 256>` is called in the PTX, or what a
// kernel's pointers point to. A variable that holds the kernel's address tells both, in its value
// and in its mangled name. It is then replaced by a comment, which lasts through dumps and edits.
namespace twinkern {

/// Compilers blame this file where a kernel is not there.
constexpr const char* kernel_names_file = "the kernel's name";

/// With such a variable for each of its `kernels`.
Program with_kernel_variables(Program program);
/// Turns the variables into notes, and drops the prototypes that they brought.
std::string variables_to_notes(const std::string& ptx, const Strings& kernels);

struct KernelNote {
  std::string symbol;
  std::string variable;  ///< it demangles to `tk_kernel<0, void (*)(float*, int)>`
};
std::optional<KernelNote> find_kernel_note(const std::string& ptx, const std::string& kernel);

}  // namespace twinkern
