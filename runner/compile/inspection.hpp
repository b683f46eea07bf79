#pragma once

#include "ptx_tools/analysis/resources.hpp"
#include "runner/execute/case_run.hpp"

// An inspection finds a case's machine code, registers and occupancy.
namespace twinkern {

struct Inspection {
  std::string assembler{};
  std::string architecture{};
  std::map<std::string, ptx::Resources> resources{};
  std::string sass{};
  std::optional<std::string> no_sass_reason{};
  bool from_driver = false;
  /// The flag is true where registers and shared memory are those of the driver's code.
  bool has_loaded_resources = false;
  bool has_spills = false;
};

/// Reads the machine code that ran. Where the driver did not give it out, ptxas assembles the PTX
/// for the cubin architecture that the case names, or else for its card. A failure is reported in
/// `no_sass_reason`.
Inspection inspect(const CaseRun& case_run, const CompiledCase& compiled_case, const Code& ptx);

/// `path` names the stored SASS within the result folder.
void add_inspection(std::vector<KernelRecord>& records, const Inspection& inspection,
                    const CompiledCase& compiled_case, const std::string& path);

}  // namespace twinkern
