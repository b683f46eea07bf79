#pragma once

#include "ptx_tools/analysis/resources.hpp"
#include "runner/execute/case_run.hpp"

// A case's machine code, registers and occupancy.
namespace twinkern {

struct Inspection {
  std::string assembler{};
  std::string architecture{};
  std::map<std::string, ptx::Resources> resources{};
  std::string sass{};
  std::optional<std::string> no_sass_reason{};
};

/// For the trial's card, or for the cubin that it names.
Inspection inspect(const CaseRun& case_run, const CompiledCase& compiled_case, const Code& ptx);

/// `path` is where the SASS is stored.
void add_inspection(std::vector<KernelRecord>& records, const Inspection& inspection,
                    const CompiledCase& compiled_case, const std::string& path);

}  // namespace twinkern
