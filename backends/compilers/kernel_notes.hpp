#pragma once

#include "core/device/compiler.hpp"

// No CUDA compiler's command line tells what `sum<float, 256>` is called in the PTX, or what a
// kernel's pointers point to. A variable that holds the kernel's address tells both, in its value
// and in its mangled name. It is then replaced by a comment, which lasts through dumps and edits.
namespace twinkern {

/// Generated lines claim this file name, so a compiler's error about a missing kernel names it.
constexpr const char* kernel_names_file = "the kernel's name";

/// Appends to the CUDA source a variable that holds the address of each of the program's `kernels`.
Program with_kernel_variables(Program program);
/// Replaces the variables of `with_kernel_variables` with comments in the PTX, and drops the kernel
/// prototypes that the variables caused.
std::string variables_to_notes(const std::string& ptx, const Strings& kernels);

struct KernelNote {
  std::string symbol;
  /// The variable's name demangles to a form such as `tk_kernel<0, void (*)(float*, int)>`.
  std::string variable;
};
std::optional<KernelNote> find_kernel_note(const std::string& ptx, const std::string& kernel);

}  // namespace twinkern
