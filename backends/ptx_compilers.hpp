#pragma once

#include "core/compiler.hpp"

namespace twinkern {

/// What `--compiler` takes.
inline Strings compiler_names() { return {"nvrtc", "nvcc", "clang"}; }

/// PTX to look at. `name` is one of `compiler_names`, or empty for the best at hand: `own`, a
/// device's compiler, where there is one and it suits; then NVRTC, nvcc and clang. nvcc also takes
/// a user's file that NVRTC refuses. Throws Unsupported or CompileError.
Code compile_to_ptx(const Program& program, Language language, const std::string& name,
                    const Compiler* own);

}  // namespace twinkern
