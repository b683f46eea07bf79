#pragma once

#include "core/device/signature.hpp"
#include "ptx_tools/parse/module.hpp"

// The functions here find the symbols and the parameters of a user's kernels after compilation.
namespace twinkern {

/// Maps each of the program's kernels to its entry in CUDA's PTX, which is found by its note or
/// else by its name. Throws CompileError, which lists the kernels that are there.
std::map<std::string, std::string> find_symbols(const Program& program, const ptx::Module& module);

/// Kernels that have no note in the PTX are left out.
std::vector<Signature> signatures_in_notes(const Program& program, const ptx::Module& module);

/// Throws CompileError for a launch that does not fit its kernel, or for a missing OpenCL kernel.
void require_fits(const std::vector<Signature>& declared, const std::vector<Signature>& compiled,
                  Language language);

/// Throws CompileError where a launch gives a real for an integer parameter of another producer's
/// PTX, or the reverse. The two have the same size, so nothing else would notice before the launch.
void require_number_kinds(const Signature& declared, const ptx::Module& module,
                          const std::string& symbol);

}  // namespace twinkern
