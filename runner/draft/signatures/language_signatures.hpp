#pragma once

#include "runner/draft/source_signatures.hpp"

namespace twinkern::draft {

/// The source ends with a string for each macro that is asked about. Its variable's name is this
/// and then the macro's, and it holds what the macro expands to.
constexpr std::string_view macro_prefix = "tk_macro_";

/// These throw CompileError and Unsupported.
SourceSignatures read_cuda_signatures(Program program);
SourceSignatures read_opencl_signatures(const Program& program);

}  // namespace twinkern::draft
