#include "runner/compile/inspection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/workload/option_values.hpp"
#include "ptx_tools/analysis/count.hpp"
#include "ptx_tools/analysis/occupancy.hpp"
#include "ptx_tools/parse/parser.hpp"
#include "ptx_tools/sass/sass.hpp"
#include "runner/compile/ptxas_selection.hpp"

namespace twinkern {
namespace {

/// With no card, settings are compared in the oldest machine code that every ptxas makes.
constexpr int stand_in_card = 75;

std::vector<Route> routes_for(const Trial& trial, const Built& built, const Code& ptx) {
  const Recipe& recipe = trial.spec.recipe;
  const std::string cubin = built.cubin_architecture.empty()
                                ? parse_architecture(recipe.arch).of_cubin
                                : built.cubin_architecture;
  if (!cubin.empty()) {
    // The ptxas whose cubin was loaded comes first. The driver may have ruled out a newer one.
    std::vector<Route> routes = routes_to(cubin, true, recipe.toolkit);
    std::ranges::stable_partition(routes, [&](const Route& route) {
      return built.build.compiler.find("ptxas " + route.assembler->ptxas.version) !=
             std::string::npos;
    });
    return routes;
  }
  const std::string target = ptx::parse(ptx.image).target;
  const int card = trial.device.architecture > 0 ? trial.device.architecture : stand_in_card;
  return routes_to(ptx::architecture_number(target) < card ? fmt::format("sm_{}", card) : target,
                   trial.device.architecture > 0, recipe.toolkit);
}

std::optional<ResourceRecord> resources_of(const std::string& kernel, const Inspection& inspection,
                                           const Built& built) {
  const KernelUse& use = built.kernels.at(kernel);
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
  if (!use.loaded) return record;
  return ResourceRecord{use.loaded->registers, use.loaded->occupancy, true,
                        record ? record->spill_bytes : std::nullopt};
}

}  // namespace

Inspection inspect(const Trial& trial, const Built& built, const Code& ptx) {
  Inspection inspection;
  try {
    const Assembled assembled = assemble_ptx(ptx.image, routes_for(trial, built, ptx), ptx.options);
    inspection = {assembled.assembler, assembled.architecture,
                  ptx::read_resources(assembled.cubin.log)};
    inspection.sass = disassemble(assembled.cubin);
  } catch (const std::runtime_error& error) {
    inspection.no_sass_reason = error.what();
  }
  return inspection;
}

void add_inspection(std::vector<KernelRecord>& records, const Inspection& inspection,
                    const Built& built, const std::string& path) {
  const std::vector<ptx::Routine> routines = ptx::read_sass(inspection.sass, {});
  for (KernelRecord& record : records) {
    if (built.kernels.contains(record.name))
      record.resources = resources_of(record.name, inspection, built);
    record.no_sass_reason = inspection.no_sass_reason;
    const auto routine = std::ranges::find(routines, record.name, &ptx::Routine::name);
    if (routine == routines.end()) continue;
    record.sass = {path,
                   inspection.assembler,
                   inspection.architecture,
                   ptx::count_routine(*routine).instructions,
                   content_hash(routine->encoding),
                   built.executed && !built.cubin_architecture.empty()};
  }
}

}  // namespace twinkern
