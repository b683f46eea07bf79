#pragma once

#include "backends/binary_tools.hpp"

namespace twinkern {

struct PtxasChoice {
  const Assembler* assembler;
  std::string architecture;
};

/// Returns the choices with the architecture nearest to `wanted` first. `wanted` is "sm_70" or
/// "compute_70". Unless `exactly` is set, the next newer architecture will do. Throws Unsupported
/// where there is no ptxas, and CompileError where none has the architecture.
std::vector<PtxasChoice> ptxas_choices(const std::string& wanted, bool exactly,
                                       const Path& toolkit);

/// Keeps the choices whose cubins the driver can load, which excludes a ptxas of a later major
/// release. `driver_version` is 13000 for CUDA 13.0. Throws Unsupported where none is left.
std::vector<PtxasChoice> ptxas_choices_for_driver(std::vector<PtxasChoice> choices,
                                                  int driver_version);

struct Assembled {
  Cubin cubin;
  std::string assembler;  ///< The assembler is named as in "ptxas 13.0.88".
  std::string architecture;
};

/// Uses the first choice that accepts the PTX, and throws the first CompileError where none does.
/// `compiler_options` are the options that the PTX was compiled with.
Assembled assemble_ptx(const std::string& ptx, const std::vector<PtxasChoice>& choices,
                       const Strings& compiler_options);

}  // namespace twinkern
