#include "runner/execute/stored_case_runs.hpp"

#include "core/workload/option_values.hpp"
#include "runner/plan/cases.hpp"

namespace twinkern {
namespace {

/// The cases of a group differ in their API, block, tuning parameters and compile settings.
CaseSpec spec_of(const CaseResult& result, CaseSpec spec, const WorkloadInfo& workload) {
  const auto text = [&](const std::string& name) {
    return result.params.contains(name) ? format_value(result.params.at(name)) : "";
  };
  spec.api = result.api;
  spec.compile_settings = {"", text("arch"), text("compiler"), text("options"), text("toolkit")};
  spec.setup.block = text("block") == format_dim(own_blocks)
                         ? own_blocks
                         : parse_block(text("block"), workload.block_dimensions);
  for (auto& [name, value] : spec.setup.numbers) value = parse_integer(text(name));
  spec.inspect = spec.count_executed = spec.explained = false;
  spec.outputs_folder.clear();
  return named(std::move(spec), workload);
}

}  // namespace

std::vector<CaseRun> stored_case_runs(const std::vector<CaseResult>& stored, const CaseSpec& model,
                                      const Catalogue& catalogue, RunEnvironment& environment) {
  std::vector<CaseRun> case_runs;
  if (!model.pair || model.times_only) return case_runs;
  for (const CaseResult& result : stored) {
    if (result.group != model.group || result.status != Status::ok || !result.device ||
        !result.pair || result.pair->file.hash != model.pair->hash)
      continue;
    const CaseSpec spec = spec_of(result, model, find_workload(catalogue, model.workload).info());
    if (spec.id != result.id) continue;
    environment.add_device(*result.device);
    case_runs.emplace_back(plan_case_run(spec, catalogue, environment.choice())).is_timed = false;
  }
  return case_runs;
}

void take_verification(CaseResult& stored, const CaseResult& fresh) {
  const bool is_wrong = fresh.verification && !fresh.verification->passed();
  if (fresh.status != Status::ok && !is_wrong) return;
  if (!fresh.verification && !fresh.unverified) return;
  stored.verification = fresh.verification;
  stored.unverified = fresh.unverified;
  if (!is_wrong) return;
  stored.status = Status::failed;
  stored.reason = fresh.reason;
  stored.time.reset();
  stored.metrics.reset();
}

}  // namespace twinkern
