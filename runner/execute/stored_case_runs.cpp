#include "runner/execute/stored_case_runs.hpp"

#include "runner/plan/cases.hpp"
#include "runner/store/result_store.hpp"

namespace twinkern {

std::vector<CaseRun> stored_case_runs(const std::vector<CaseResult>& stored, const CaseSpec& model,
                                      const Catalogue& catalogue, RunEnvironment& environment) {
  std::vector<CaseRun> case_runs;
  if (!model.pair || model.times_only) return case_runs;
  for (const CaseResult& result : stored) {
    if (result.group != model.group || (result.status != Status::ok && !lost_a_vote(result)) ||
        !result.device || !result.pair || result.pair->file.hash != model.pair->hash)
      continue;
    const CaseSpec spec =
        spec_of_stored(result, model, find_workload(catalogue, model.workload).info());
    if (spec.id != result.id || !spec.compile_settings.code.empty()) continue;
    environment.add_device(*result.device);
    case_runs.emplace_back(plan_case_run(spec, catalogue, environment.choice())).is_timed = false;
  }
  return case_runs;
}

void take_verification(CaseResult& stored, const CaseResult& fresh) {
  const bool is_wrong = fresh.verification && !fresh.verification->passed();
  if (fresh.status != Status::ok && !is_wrong) return;
  if (!fresh.verification && !fresh.unverified) return;
  if (stored.status == Status::failed && !is_wrong) {
    stored.status = Status::skipped;
    stored.reason =
        "it failed before, and now agrees with the others; --resume with this contender times it";
    stored.verification.reset();
    return;
  }
  stored.verification = fresh.verification;
  stored.unverified = fresh.unverified;
  if (!is_wrong) return;
  stored.status = Status::failed;
  stored.reason = fresh.reason;
  stored.time.reset();
  stored.metrics.reset();
}

}  // namespace twinkern
