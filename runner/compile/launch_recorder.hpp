#pragma once

#include "core/workload/workload.hpp"
#include "ptx_tools/analysis/signature.hpp"

// A workload's launches, as PTX sees them.
namespace twinkern {

/// Instantiates the case on stand-ins, and so needs no code and no device.
std::vector<ptx::Call> record_calls(const Problem& problem, const Setup& setup, const Plan& plan);

/// Binds each kernel by its symbol, where it has one.
std::unique_ptr<Module> with_symbols(std::unique_ptr<Module> module,
                                     std::map<std::string, std::string> symbols);

/// For OpenCL's PTX under CUDA: each `__local` argument becomes an offset into one dynamic array.
std::unique_ptr<Module> with_shared_offsets(std::unique_ptr<Module> module);

}  // namespace twinkern
