#pragma once

#include "core/device/signature.hpp"
#include "ptx_tools/parse/module.hpp"

// What a user's kernels are called, and what they take, once they are compiled.
namespace twinkern {

/// The entry of each of the program's kernels in CUDA's PTX: by its note, else by its name. Throws
/// CompileError, with the kernels that are there.
std::map<std::string, std::string> find_symbols(const Program& program, const ptx::Module& module);

/// Those that the PTX has notes for.
std::vector<Signature> signatures_in_notes(const Program& program, const ptx::Module& module);

/// Throws CompileError for a launch that does not fit, or an OpenCL kernel that is not there.
void require_fits(const std::vector<Signature>& declared, const std::vector<Signature>& compiled,
                  Language language);

}  // namespace twinkern
