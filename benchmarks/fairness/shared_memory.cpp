#include "benchmarks/fairness/parts.hpp"
#include "runner/execute/run_environment.hpp"
#include "runner/execute/timing_group.hpp"
#include "runner/plan/cases.hpp"

namespace twinkern {
namespace {

/// Gives the case's median time on new buffers, in the contexts that the worker has.
double time_on_new_buffers_s(WorkerClient& worker, const CaseRun& case_run, const Strings& sharing,
                             std::size_t batch) {
  worker.place({.sharing = sharing});
  if (const auto reason = worker.make_ready(case_run.spec, case_run.timer))
    throw InputError("the memory is not shared: " + *reason);
  std::vector<double> samples_s(3);
  for (double& each_s : samples_s)
    each_s = worker.sample(case_run.spec, case_run.timer, batch).iteration_s;
  return estimate_median(samples_s).median;
}

bool wants_pair(const std::vector<double>& ratios) {
  return ratios.size() < 10 ||
         (ratios.size() < 100 && judge(estimate_geometric_mean(ratios)) == Verdict::unclear);
}

}  // namespace

void score_shared_memory(const Catalogue& catalogue, Scorecard& card) {
  const std::vector<Request> requests{
      {"fdtd", "", {{"size", {{"18,1026,4098,8194"}, ""}}, {"variant", {{"matched"}, ""}}}}};
  NotesOnly observer;
  RunEnvironment environment(requests, catalogue, observer);
  WorkerClient& worker = environment.worker();
  for (const CaseSpec& spec : expand_cases(requests, catalogue, {.is_gpu = true})) {
    CaseRun case_run = plan_case_run(spec, catalogue, environment.choice());
    prepare_cases(worker, {&case_run}, [](const std::string&) {});
    if (!case_run.live()) throw InputError(spec.id + ": " + case_run.result.reason.value_or(""));
    const std::size_t batch = worker.warm_up(spec);
    std::vector<double> ratios;
    while (wants_pair(ratios)) {
      const std::size_t i = ratios.size();
      // Each pair has a new context, and the kinds take turns in coming first within it.
      worker.place({.has_new_contexts = true});
      std::array<double, 2> own_and_shared_s{};
      for (const std::size_t kind : {i % 2, 1 - i % 2}) {
        own_and_shared_s.at(kind) = time_on_new_buffers_s(
            worker, case_run, kind == 0 ? Strings() : Strings{spec.device_key()}, batch);
      }
      ratios.push_back(own_and_shared_s[1] / own_and_shared_s[0]);
      std::cerr << fmt::format("{}: own {}, shared {}\n", spec.id,
                               format_seconds(own_and_shared_s[0]),
                               format_seconds(own_and_shared_s[1]));
    }
    const Estimate ratio = estimate_geometric_mean(ratios);
    card.add(fmt::format("{}: time on common buffers over that on its own, {:.4f} ({:.4f} to "
                         "{:.4f}) in {} contexts",
                         spec.id, ratio.median, ratio.low, ratio.high, ratios.size()),
             "same", judge(ratio) == Verdict::same);
  }
}

}  // namespace twinkern
