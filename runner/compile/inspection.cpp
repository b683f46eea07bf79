#include "runner/compile/inspection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/compilers/architectures.hpp"
#include "backends/cubin_tools.hpp"
#include "ptx_tools/analysis/count.hpp"
#include "ptx_tools/analysis/occupancy.hpp"
#include "ptx_tools/parse/parser.hpp"
#include "ptx_tools/sass/sass.hpp"
#include "runner/compile/ptxas_selection.hpp"
#include "runner/plan/compile_settings.hpp"

namespace twinkern {
namespace {

/// Every ptxas has this architecture, even one that is older than the card that the emulator plays.
constexpr int oldest_common_card = 75;

std::vector<PtxasChoice> ptxas_choices_for(const CaseRun& case_run,
                                           const CompiledCase& compiled_case, const Code& ptx) {
  const CompileSettings& compile_settings = case_run.spec.compile_settings;
  const std::string cubin = compiled_case.cubin_architecture.empty()
                                ? parse_architecture(compile_settings.arch).of_cubin
                                : compiled_case.cubin_architecture;
  if (!cubin.empty()) {
    // The ptxas whose cubin was loaded comes first, since the driver may have ruled out a newer
    // one.
    std::vector<PtxasChoice> choices = ptxas_choices(cubin, true, compile_settings.toolkit);
    std::ranges::stable_partition(choices, [&](const PtxasChoice& ptxas_choice) {
      return compiled_case.build.compiler.find("ptxas " + ptxas_choice.assembler->ptxas.version) !=
             std::string::npos;
    });
    return choices;
  }
  const std::string target = ptx::parse(ptx.image).target;
  const auto for_card = [&](int card, bool exactly) {
    return ptxas_choices(
        ptx::architecture_number(target) < card ? fmt::format("sm_{}", card) : target, exactly,
        compile_settings.toolkit);
  };
  if (const int card = gpu_architecture(case_run.device); card > 0) return for_card(card, true);
  try {
    return for_card(architecture_without_gpu, false);
  } catch (const CompileError&) {
    return for_card(oldest_common_card, false);
  }
}

std::optional<ResourceRecord> resources_of(const std::string& kernel, const Inspection& inspection,
                                           const CompiledCase& compiled_case) {
  const KernelUse& use = compiled_case.kernels.at(kernel);
  std::optional<ResourceRecord> record;
  if (inspection.resources.contains(kernel)) {
    const ptx::Resources& used = inspection.resources.at(kernel);
    record = {
        used.registers.value_or(0), {}, false, used.spill_store_bytes + used.spill_load_bytes};
    const int architecture = ptx::architecture_number(inspection.architecture);
    if (const auto occupancy =
            ptx::occupancy_of(used, architecture, {use.threads, use.shared_bytes}))
      record->occupancy = occupancy->fraction;
  }
  if (record) {
    record->from_loaded_kernel = inspection.has_loaded_resources;
    if (!inspection.has_spills) record->spill_bytes.reset();
  }
  if (!use.loaded) return record;
  return ResourceRecord{use.loaded->registers, use.loaded->occupancy, true,
                        record ? record->spill_bytes : std::nullopt};
}

void take_loaded_resources(Inspection& inspection, const std::string& cubin, int architecture) try {
  for (const auto& [name, kernel] : kernels_in_cubin(cubin)) {
    ptx::Resources& resources = inspection.resources[name];
    resources.registers = kernel.registers;
    resources.shared_bytes =
        kernel.shared_bytes - std::min(kernel.shared_bytes, reserved_shared_bytes(architecture));
  }
  inspection.has_loaded_resources = true;
} catch (const std::runtime_error&) {
  return;  // The resources of ptxas stay, under their own label.
}

}  // namespace

Inspection inspect(const CaseRun& case_run, const CompiledCase& compiled_case, const Code& ptx) {
  Inspection inspection;
  const bool from_driver = !compiled_case.cubin.empty() && compiled_case.cubin_architecture.empty();
  std::string cubin = compiled_case.cubin;
  try {
    // Only ptxas tells the spills, so a case that compares settings asks it too.
    if (!from_driver || case_run.spec.inspect) {
      const Assembled assembled =
          assemble_ptx(ptx.image, ptxas_choices_for(case_run, compiled_case, ptx), ptx.options);
      inspection = {assembled.assembler, assembled.architecture,
                    ptx::read_resources(assembled.cubin.log)};
      inspection.has_spills = true;
      if (!from_driver) cubin = assembled.cubin.image;
    }
  } catch (const std::runtime_error& error) {
    if (!from_driver) return {.no_sass_reason = error.what()};
  }
  if (from_driver) {
    const std::string& named = case_run.spec.compile_settings.assembler;
    inspection.assembler = api_title(named.empty() ? case_run.spec.api : named) + "'s driver";
    inspection.architecture = fmt::format("sm_{}", case_run.device.architecture);
    inspection.from_driver = true;
    take_loaded_resources(inspection, cubin, case_run.device.architecture);
  }
  try {
    inspection.sass = disassemble(cubin);
  } catch (const std::runtime_error& error) {
    inspection.no_sass_reason = error.what();
  }
  return inspection;
}

void add_inspection(std::vector<KernelRecord>& records, const Inspection& inspection,
                    const CompiledCase& compiled_case, const std::string& path) {
  const std::vector<ptx::Routine> routines = ptx::read_sass(inspection.sass, {});
  for (KernelRecord& record : records) {
    if (compiled_case.kernels.contains(record.name))
      record.resources = resources_of(record.name, inspection, compiled_case);
    record.no_sass_reason = inspection.no_sass_reason;
    const auto routine = std::ranges::find(routines, record.name, &ptx::Routine::name);
    if (routine == routines.end()) continue;
    record.sass = {path,
                   inspection.assembler,
                   inspection.architecture,
                   ptx::count_routine(*routine).instructions,
                   content_hash(routine->encoding),
                   compiled_case.executed &&
                       (inspection.from_driver || !compiled_case.cubin_architecture.empty()),
                   inspection.from_driver};
  }
}

}  // namespace twinkern
