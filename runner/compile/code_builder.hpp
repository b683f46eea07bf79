#pragma once

#include <exception>

#include "core/workload/workload.hpp"
#include "ptx_tools/analysis/signature.hpp"
#include "runner/compile/compiled_case.hpp"

// From a case's recipe to the code that a device loads. Each throws Unsupported or CompileError.
namespace twinkern {

struct LoadableCode {
  CompiledCase compiled_case{};
  Code code{};
  bool shared_offsets = false;  ///< it is OpenCL's PTX for CUDA
  /// Why it cannot be loaded. Its PTX is worth showing all the same, so `load` throws this.
  std::exception_ptr obstacle{};

  [[nodiscard]] std::unique_ptr<Module> load(Device& device) const;
};

/// `compiling` compiles the case's language on the runtime's hardware. It is the runtime itself
/// unless the code is crossed, and null where there is none.
LoadableCode build_code(const CaseSpec& spec, const Plan& plan, const std::vector<ptx::Call>& calls,
                        Device& runtime, Device* compiling);

/// Takes an empty kernel as far as the recipe goes. Where that fails, the recipe is at fault.
void try_compile_settings(const CaseSpec& spec, Device& runtime);

}  // namespace twinkern
