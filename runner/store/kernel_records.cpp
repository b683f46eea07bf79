#include "runner/store/kernel_records.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ptx_tools/analysis/canonical.hpp"
#include "ptx_tools/analysis/count.hpp"
#include "ptx_tools/analysis/uses.hpp"
#include "ptx_tools/parse/parser.hpp"
#include "runner/compile/inspection.hpp"
#include "runner/compile/ptx_provenance.hpp"

namespace twinkern {
namespace {

ptx::Histogram opcodes_called_by(const std::string& kernel, const ptx::Module& module,
                                 const std::vector<ptx::FunctionCount>& functions) {
  const ptx::NameSet used = ptx::names_used_by(module, {kernel});
  ptx::Histogram called;
  for (const ptx::FunctionCount& function : functions) {
    if (function.name == kernel || !used.contains(function.name)) continue;
    for (const auto& [opcode, times] : function.count.opcodes) called[opcode] += times;
  }
  return called;
}

void count(std::vector<KernelRecord>& records, const std::string& text, bool with_hash) {
  const std::string refusal = "the PTX cannot be counted: ";
  ptx::Module module;
  try {
    module = ptx::parse(text);
  } catch (const ptx::SyntaxError& error) {
    for (KernelRecord& record : records) record.no_ptx_reason = refusal + error.what();
    return;
  }
  const std::vector<ptx::FunctionCount> functions = ptx::count_functions(module);
  std::optional<std::string> hash;
  if (with_hash) hash = content_hash(ptx::canonical_form(module));
  for (KernelRecord& record : records) {
    record.target = module.target;
    record.ptx_hash = hash;
    const auto function = std::ranges::find(functions, record.name, &ptx::FunctionCount::name);
    if (function == functions.end()) {
      record.no_ptx_reason = refusal + "it has no " + record.name;
    } else {
      record.instructions = function->count.instructions;
      record.opcodes = function->count.opcodes;
      record.called_opcodes = opcodes_called_by(record.name, module, functions);
    }
  }
}

std::string stem_of(const CaseSpec& spec) {
  const Setup& setup = spec.setup;
  const auto size = setup.numbers.find("size");
  return fmt::format("{}-{}{}-{}-{}{}", spec.workload, setup.variant,
                     size == setup.numbers.end() ? "" : fmt::format("-{}", size->second),
                     name_of(setup.precision),
                     spec.recipe.code.empty() ? "" : spec.recipe.code + "-under-", spec.api);
}

void record(Trial& trial, const Built& built, const ResultFolder& folder) {
  const CaseSpec& spec = trial.spec;
  const Program& program = trial.plan.program;
  const Language language = language_of(spec.code_api());
  trial.result.build = built.build;
  if (!spec.library.empty()) {
    // Its time is the library's, whose code is not ours to show.
    if (spec.library != host_api) trial.result.build = {api_title(spec.library), {}};
    return;
  }
  if (std::optional<PairRecord>& pair = trial.result.pair) {
    for (const auto& [name, text] : trial.plan.files)
      add_unique(pair->copies, folder.store("source", Path(name).filename(), text));
  }
  KernelRecord shared;
  shared.source = folder.store("source", program.file_name(language), program.source(language));
  shared.executed = built.executed;
  shared.no_ptx_reason = built.no_ptx_reason;
  if (built.ptx) {
    // Crossed PTX stands apart, so that --ptx can take the whole folder.
    const bool is_as_compiled = !spec.recipe.ptx && spec.recipe.code.empty();
    shared.ptx = folder.store(spec.recipe.code.empty() ? "ptx" : "crossed", stem_of(spec) + ".ptx",
                              is_as_compiled ? with_stamp(*built.ptx, spec) : built.ptx->image);
    shared.producer = built.ptx->producer;
    shared.options = built.ptx->options;
    if (built.ptx->retargeted) trial.result.flags.push_back(Flag::retargeted);
  }
  for (const std::string& kernel : program.kernels) {
    trial.result.kernels.emplace_back(shared).name = built.symbol_of(kernel);
  }
  if (built.ptx) count(trial.result.kernels, built.ptx->image, spec.inspect);
}

}  // namespace

// compute-sanitizer crashed in runs that started ptxas and nvdisasm from several threads at once.
void record_kernels(Trial& trial, const ResultFolder& folder) {
  if (!trial.built) return;
  const Built& built = *trial.built;
  record(trial, built, folder);
  if (!trial.spec.inspect || !built.ptx) return;
  const Inspection found = inspect(trial, built, *built.ptx);
  add_inspection(
      trial.result.kernels, found, built,
      found.sass.empty() ? "" : folder.store("sass", stem_of(trial.spec) + ".sass", found.sass));
}

}  // namespace twinkern
