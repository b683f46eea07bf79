#include "runner/store/kernel_records.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/cubin_tools.hpp"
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
  return fmt::format(
      "{}-{}{}-{}-{}{}", spec.workload, setup.variant,
      size == setup.numbers.end() ? "" : fmt::format("-{}", size->second), name_of(setup.precision),
      spec.compile_settings.code.empty() ? "" : spec.compile_settings.code + "-under-",
      spec.contender);
}

/// The plan has the pair file and most headers. The inputs add those that only an option leads to.
void store_headers(PairRecord& pair, const CaseRun& case_run, const ResultFolder& folder) {
  constexpr std::uintmax_t most_bytes = std::uintmax_t{16} << 20U;
  for (const auto& [name, text] : case_run.plan.files) {
    const std::string copy = folder.store("source", Path(name).filename(), text);
    add_unique(pair.copies, copy);
    if (name != case_run.spec.workload + ".toml") pair.headers[name] = copy;
  }
  for (const SuppliedFile& input : case_run.result.inputs.value_or(std::vector<SuppliedFile>())) {
    const Path path = Path(input.path).lexically_normal();
    std::error_code error;
    if (pair.headers.contains(path) || contains(case_run.plan.data_files, input.path) ||
        input.hash.empty() || file_size(path, error) > most_bytes || error)
      continue;
    if (const std::string text = read_file(path); content_hash(text) == input.hash)
      pair.headers[path] = folder.store("source", path.filename(), text);
  }
}

/// Gives the stored file's path, which is `source` for a contender that was given as PTX.
std::string store_ptx(const CaseRun& case_run, const Build& build, const Code& ptx,
                      const std::string& source, const ResultFolder& folder) {
  const CaseSpec& spec = case_run.spec;
  const CompileSettings& settings = spec.compile_settings;
  // Crossed PTX is stored apart from a contender's own, so that --ptx can take the whole folder.
  const bool is_crossed =
      !settings.code.empty() || !settings.assembler.empty() || !build.crossing.empty();
  const bool is_as_compiled = !settings.ptx && !is_crossed && !settings.earlier;
  if (case_run.plan.program.is_ptx && is_as_compiled) return source;
  const char* own_subfolder = is_crossed ? "crossed" : "ptx";
  return folder.store(settings.earlier ? "earlier" : own_subfolder, stem_of(spec) + ".ptx",
                      is_as_compiled ? with_provenance(ptx, spec) : ptx.image);
}

void record_kernels_of(CaseRun& case_run, const CompiledCase& compiled_case,
                       const ResultFolder& folder) {
  const CaseSpec& spec = case_run.spec;
  const Program& program = case_run.plan.program;
  const Language language = spec.language;
  case_run.result.build = compiled_case.build;
  if (!spec.library.empty()) {
    // A baseline runs its library's code, so there is no source or PTX to store.
    if (spec.library != host_api) case_run.result.build = {api_title(spec.library), {}};
    return;
  }
  // Earlier kernels are stored apart, so that nobody takes them for this run's own.
  const std::optional<EarlierCode>& earlier = spec.compile_settings.earlier;
  if (std::optional<PairRecord>& pair = case_run.result.pair; pair && !earlier)
    store_headers(*pair, case_run, folder);
  KernelRecord shared;
  shared.source =
      earlier ? folder.store("earlier", program.file_name(language), earlier->source)
              : folder.store("source", program.file_name(language), program.source(language));
  shared.executed = compiled_case.executed;
  shared.no_ptx_reason = compiled_case.no_ptx_reason;
  if (compiled_case.ptx) {
    shared.ptx =
        store_ptx(case_run, compiled_case.build, *compiled_case.ptx, shared.source, folder);
    shared.producer = compiled_case.ptx->producer;
    shared.options = compiled_case.ptx->options;
    if (compiled_case.ptx->retargeted) case_run.result.flags.push_back(Flag::retargeted);
  }
  for (const std::string& kernel : program.kernels) {
    KernelRecord& added = case_run.result.kernels.emplace_back(shared);
    added.name = compiled_case.symbol_of(kernel);
    if (case_run.kernel_times.contains(kernel)) added.time = case_run.kernel_times.at(kernel);
  }
  if (compiled_case.ptx) count(case_run.result.kernels, compiled_case.ptx->image, spec.inspect);
}

}  // namespace

void disassemble_together(const CaseRuns& case_runs) {
  Strings cubins;
  for (const CaseRun* case_run : case_runs) {
    if (case_run->compiled_case && !case_run->compiled_case->cubin.empty())
      cubins.push_back(case_run->compiled_case->cubin);
  }
  disassemble_ahead(std::move(cubins));
}

void record_kernels(CaseRun& case_run, const ResultFolder& folder) {
  if (!case_run.compiled_case) return;
  const CompiledCase& compiled_case = *case_run.compiled_case;
  record_kernels_of(case_run, compiled_case, folder);
  if (!compiled_case.ptx || (!case_run.spec.inspect && compiled_case.cubin.empty())) return;
  const Inspection found = inspect(case_run, compiled_case, *compiled_case.ptx);
  add_inspection(
      case_run.result.kernels, found, compiled_case,
      found.sass.empty() ? "" : folder.store("sass", stem_of(case_run.spec) + ".sass", found.sass));
}

}  // namespace twinkern
