#pragma once

#include "backends/compilers/refusal.hpp"
#include "core/device/compiler.hpp"
#include "core/system/files.hpp"

namespace twinkern {

/// What `--compiler` takes.
inline Strings compiler_names() { return {"nvrtc", "nvcc", "clang"}; }

struct CompilerChoice {
  std::string name{};    ///< one of `compiler_names`, or empty for the best at hand
  Path toolkit{};        ///< the only one in which NVRTC and nvcc are sought
  int architecture = 0;  ///< of the card that the PTX is for, if any
};

/// CUDA's PTX, by the first of NVRTC, nvcc and clang that has the program's architecture, or else
/// the newest that the card runs. One that they have dropped is reached by retargeting. nvcc also
/// takes a user's file that NVRTC refuses. Throws Unsupported or CompileError.
Code compile_cuda_to_ptx(const Program& program, const CompilerChoice& choice);

/// OpenCL's PTX without NVIDIA's driver.
Code compile_opencl_with_clang(const Program& program);

/// A few lines, for a message about an architecture or an option.
std::string architectures_on_offer(const CompilerChoice& choice);

/// Throws the error again with `architectures_on_offer` appended, unless it already has them.
[[noreturn]] void throw_with_architectures(const CompileError& error, const CompilerChoice& choice);

}  // namespace twinkern
