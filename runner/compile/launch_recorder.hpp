#pragma once

#include "core/workload/workload.hpp"
#include "ptx_tools/analysis/signature.hpp"
#include "runner/compile/compiled_case.hpp"

namespace twinkern {

/// Instantiates the case on stand-ins for its module and buffers, so no code or device is needed.
std::vector<ptx::Call> record_calls(const Problem& problem, const Setup& setup, const Plan& plan);

KernelUses kernel_uses(const std::vector<ptx::Call>& calls, const CompiledCase& compiled_case);

/// The returned module binds each kernel by its entry in `symbols`, where it has one.
std::unique_ptr<Module> with_symbols(std::unique_ptr<Module> module,
                                     std::map<std::string, std::string> symbols);

/// The returned module turns each `__local` argument into an offset into one dynamic array, as
/// OpenCL's PTX needs under CUDA.
std::unique_ptr<Module> with_shared_offsets(std::unique_ptr<Module> module);

/// The returned module turns each `__local` argument into an address behind the kernel's static
/// shared memory, as OpenCL's cubin needs under CUDA.
std::unique_ptr<Module> with_shared_addresses(std::unique_ptr<Module> module,
                                              std::map<std::string, std::uint64_t> shared_ends);

}  // namespace twinkern
