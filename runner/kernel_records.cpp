#include "runner/kernel_records.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ptx_tools/count.hpp"
#include "ptx_tools/parser.hpp"

namespace twinkern {
namespace {

void count(std::vector<KernelRecord>& records, const std::string& text) {
  const std::string refusal = "the PTX cannot be counted: ";
  ptx::Module module;
  try {
    module = ptx::parse(text);
  } catch (const ptx::SyntaxError& error) {
    for (KernelRecord& record : records) record.no_ptx_reason = refusal + error.what();
    return;
  }
  const std::vector<ptx::FunctionCount> functions = ptx::count_functions(module);
  for (KernelRecord& record : records) {
    record.target = module.target;
    const auto function = std::ranges::find(functions, record.name, &ptx::FunctionCount::name);
    if (function == functions.end()) {
      record.no_ptx_reason = refusal + "it has no " + record.name;
    } else {
      record.instructions = function->count.instructions;
      record.opcodes = function->count.opcodes;
    }
  }
}

}  // namespace

void record_kernels(Trial& trial, const ResultFolder& folder) {
  if (!trial.built) return;
  const Built& built = *trial.built;
  const Program& program = trial.plan.program;
  trial.result.build = built.build;
  KernelRecord shared;
  shared.source =
      folder.store("source", program.file_name(built.language), program.source(built.language));
  shared.executed = built.executed;
  shared.no_ptx_reason = built.no_ptx_reason;
  if (built.ptx) {
    const Setup& setup = trial.spec.setup;
    const auto size = setup.numbers.find("size");
    const std::string name =
        fmt::format("{}-{}{}-{}-{}.ptx", trial.spec.workload, setup.variant,
                    size == setup.numbers.end() ? "" : fmt::format("-{}", size->second),
                    name_of(setup.precision), trial.spec.api);
    shared.ptx = folder.store("ptx", name, built.ptx->image);
    shared.producer = built.ptx->producer;
    shared.options = built.ptx->options;
  }
  for (const std::string& kernel : program.kernels) {
    trial.result.kernels.emplace_back(shared).name = kernel;
  }
  if (built.ptx) count(trial.result.kernels, built.ptx->image);
}

}  // namespace twinkern
