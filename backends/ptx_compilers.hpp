#pragma once

#include "backends/compilers/refusal.hpp"
#include "core/device/compiler.hpp"
#include "core/system/files.hpp"

namespace twinkern {

/// Returns the values that `--compiler` takes, in order of preference.
inline Strings compiler_names() { return {"nvrtc", "nvcc", "clang"}; }

struct CompilerChoice {
  std::string name{};  ///< The name is one of `compiler_names`, or empty for the best at hand.
  Path toolkit{};      ///< If a toolkit is given, NVRTC and nvcc are sought only there.
  /// This is the architecture of the GPU whose driver must read the PTX, or 0 without a GPU.
  int architecture = 0;
};

/// Compiles CUDA to PTX with the first of NVRTC, nvcc and clang that is at hand. The target is the
/// program's architecture, or else the newest that the card runs; an architecture that the compiler
/// has dropped is reached by rewriting `.target`. A user's file that NVRTC refuses is given to
/// nvcc. Throws Unsupported or CompilerRefusal.
Code compile_cuda_to_ptx(const Program& program, const CompilerChoice& choice);

/// Returns the first of NVRTC, nvcc and clang that is at hand, for use without a GPU. Throws
/// Unsupported, with the remedies.
std::unique_ptr<Compiler> find_cuda_compiler();

/// Compiles OpenCL C to PTX without NVIDIA's driver.
Code compile_opencl_with_clang(const Program& program);

/// Returns a few lines that list each compiler's architectures, for use in an error message.
std::string architectures_on_offer(const CompilerChoice& choice);

/// Throws the error again with `architectures_on_offer` appended, unless it already has them.
[[noreturn]] void throw_with_architectures(const CompileError& error, const CompilerChoice& choice);

}  // namespace twinkern
