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

/// Both devices are on the hardware of the case's runtime, and are null where there is none.
struct CodeDevices {
  /// This device compiles the case's language. It is the runtime's own unless the code is crossed.
  /// Without it, clang compiles OpenCL.
  Device* compiling = nullptr;
  Device* assembling = nullptr;  ///< This device is of the API that the case names as assembler.
};

LoadableCode build_code(const CaseSpec& spec, const Plan& plan, const std::vector<ptx::Call>& calls,
                        const DeviceInfo& runtime, const CodeDevices& devices);

/// Gives code that runs the machine code of a case that another process has built for CUDA.
LoadableCode loadable_cubin(const CompiledCase& compiled_case);

/// Compiles an empty kernel with the case's compile settings, and assembles it if they ask for
/// that. A failure is therefore the fault of the settings. For CUDA, a CompileError lists the
/// architectures on offer.
void try_compile_settings(const CaseSpec& spec, Device& runtime);

}  // namespace twinkern
