#pragma once

#include "core/workload/workload.hpp"
#include "ptx_tools/analysis/signature.hpp"

namespace twinkern {

/// Instantiates the case on stand-ins for its module and buffers, so no code or device is needed.
std::vector<ptx::Call> record_calls(const Problem& problem, const Setup& setup, const Plan& plan);

/// The returned module binds each kernel by its entry in `symbols`, where it has one.
std::unique_ptr<Module> with_symbols(std::unique_ptr<Module> module,
                                     std::map<std::string, std::string> symbols);

/// The returned module turns each `__local` argument into an offset into one dynamic array, as
/// OpenCL's PTX needs under CUDA.
std::unique_ptr<Module> with_shared_offsets(std::unique_ptr<Module> module);

}  // namespace twinkern
