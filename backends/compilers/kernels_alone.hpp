#pragma once

#include "backends/compilers/external.hpp"
#include "backends/compilers/refusal.hpp"

// Old programs call functions that CUDA has since removed, and include headers of samples that are
// not installed. Their kernels need neither.
namespace twinkern {

/// Compiles to PTX a user's file that nvcc has refused, without its host code and with an empty
/// file for each missing header. Throws `refusal` where that gives no kernel, and another
/// CompilerRefusal where the device code has an error, or may depend on a missing header.
std::string compile_kernels_alone(const ExternalCompiler& nvcc, const Program& program,
                                  const Strings& options, const CompilerRefusal& refusal);

/// Gives what `compile_kernels_alone` left out to make this PTX, as in "without its host code and
/// cutil.h", and "" for any other PTX.
std::string omissions_in(const std::string& ptx);

}  // namespace twinkern
