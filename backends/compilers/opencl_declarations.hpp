#pragma once

#include "core/device/compiler.hpp"

// OpenCL's runtimes tell nothing about a struct's members, and clang is not on every machine. But
// without its functions' bodies an OpenCL source is C, which the host's compiler can describe.
namespace twinkern {

/// A kernel with `reqd_work_group_size` gets a variable whose name is this and then the kernel's.
/// It is a struct of three arrays, whose lengths are the sides of the block.
constexpr const char* required_block_prefix = "tk_block_";

struct OpenclDeclarations {
  std::string preprocessed;  ///< This text still has the functions' bodies.
  /// The library is an ELF file. Its debug information has the kernels, and no other function.
  std::string library;
};

/// Throws CompilerRefusal, and Unsupported where the host has no C compiler.
OpenclDeclarations compile_opencl_declarations(const Program& program);

}  // namespace twinkern
