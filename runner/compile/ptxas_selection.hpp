#pragma once

#include "backends/binary_tools.hpp"

// Which ptxas assembles for which architecture.
namespace twinkern {

struct PtxasChoice {
  const Assembler* assembler;
  std::string architecture;
};

/// The nearest first. `wanted` is "sm_70" or "compute_70"; unless `exactly`, the next newer
/// architecture will do. Throws Unsupported where there is no ptxas, and CompileError where none
/// has the architecture.
std::vector<PtxasChoice> ptxas_choices(const std::string& wanted, bool exactly,
                                       const Path& toolkit);

/// The routes to a cubin for a driver of this version, 13000 for CUDA 13.0. It loads none of a
/// later major release. Throws Unsupported where that leaves no route.
std::vector<PtxasChoice> ptxas_choices_for_driver(std::vector<PtxasChoice> choices,
                                                  int driver_version);

struct Assembled {
  Cubin cubin;
  std::string assembler;  ///< "ptxas 13.0.88"
  std::string architecture;
};

/// By the first route that takes the PTX. `compiler_options` are those that it was made with.
Assembled assemble_ptx(const std::string& ptx, const std::vector<PtxasChoice>& choices,
                       const Strings& compiler_options);

}  // namespace twinkern
