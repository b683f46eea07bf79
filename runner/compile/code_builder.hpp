#pragma once

#include <exception>

#include "core/workload/workload.hpp"
#include "ptx_tools/analysis/signature.hpp"
#include "runner/compile/compiled_case.hpp"

// These functions turn a case's source and compile settings into code that a device loads. They
// throw Unsupported or CompileError.
namespace twinkern {

struct LoadableCode {
  CompiledCase compiled_case{};
  Code code{};
  /// OpenCL's PTX that is crossed to CUDA takes its local pointers as offsets into shared memory.
  bool shared_offsets = false;
  /// An error that keeps the code from running waits here until `load` throws it, so that the PTX
  /// can still be shown.
  std::exception_ptr obstacle{};

  [[nodiscard]] std::unique_ptr<Module> load(Device& device) const;
};

/// `compiling` compiles the case's language on the hardware of `runtime`. It is that device
/// itself unless the code is crossed, and null where there is none, in which case clang compiles
/// OpenCL.
LoadableCode build_code(const CaseSpec& spec, const Plan& plan, const std::vector<ptx::Call>& calls,
                        const DeviceInfo& runtime, Device* compiling);

/// Compiles an empty kernel with the case's compile settings, and assembles it if they ask for
/// that. A failure is therefore the fault of the settings. For CUDA, a CompileError lists the
/// architectures on offer.
void try_compile_settings(const CaseSpec& spec, Device& runtime);

}  // namespace twinkern
