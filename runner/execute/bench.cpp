#include "runner/execute/bench.hpp"

#include <benchmark/benchmark.h>

#include <set>

#include "core/system/file_kinds.hpp"
#include "core/system/spawner.hpp"
#include "core/util/version.hpp"
#include "core/verify/missing_comparisons.hpp"
#include "runner/execute/run_environment.hpp"
#include "runner/execute/steady_sampler.hpp"
#include "runner/execute/timing_group.hpp"
#include "runner/plan/cases.hpp"

namespace twinkern {
namespace {

/// Google Benchmark calls a benchmark several times over, so the latest case stays prepared.
class Benchmarks {
 public:
  Benchmarks(const Catalogue& catalogue, RunEnvironment& environment,
             const std::vector<CaseSpec>& specs)
      : catalogue_(catalogue), environment_(environment), specs_(specs) {}

  void run(benchmark::State& state, const CaseSpec& spec) {
    if (case_run_.spec.id != spec.id) prepare(spec);
    if (case_run_.live()) sample(state);
    if (case_run_.result.time_withheld) lacks_comparison_ = true;
    seen_.insert(case_run_.result.status);
    if (case_run_.live()) return;
    const std::string message =
        name_of(case_run_.result.status) + ": " + case_run_.result.reason.value_or("");
    state.SkipWithError(message.c_str());
  }

  [[nodiscard]] int exit_status() const {
    if (seen_.contains(Status::failed)) return 1;
    if (lacks_comparison_) return not_compared_status;
    return seen_.contains(Status::skipped) && !seen_.contains(Status::ok) ? 2 : 0;
  }

 private:
  void prepare(const CaseSpec& spec) {
    // A pair file's case is verified together with each contender's first case in its group.
    std::vector<CaseRun> case_runs;
    Strings contenders;
    for (const CaseSpec& other : specs_) {
      const bool is_first =
          spec.pair && other.group == spec.group && !contains(contenders, other.contender);
      if (is_first) contenders.push_back(other.contender);
      if (is_first || other.id == spec.id)
        case_runs.push_back(plan_case_run(other, catalogue_, environment_.choice()));
    }
    CaseRuns all;
    for (CaseRun& case_run : case_runs) all.push_back(&case_run);
    CaseRun& own =
        **std::ranges::find_if(all, [&](const CaseRun* each) { return each->spec.id == spec.id; });
    std::vector<CaseRuns> timing_groups = partition_by_memory(all, environment_.memory_budget());
    // The case's own timing group is prepared last, so that the case stays on the device.
    std::ranges::stable_partition(timing_groups, [&](const CaseRuns& timing_group) {
      return std::ranges::count(timing_group, &own) == 0;
    });
    for (const CaseRuns& timing_group : timing_groups)
      prepare_cases(environment_.worker(), timing_group, [](const std::string&) {});
    case_run_ = own;
    const bool is_asked = contenders.size() > 1 && !spec.times_only;
    if (case_run_.live() && (own.result.unverified || (is_asked && !own.result.verification)))
      lacks_comparison_ = true;
    if (case_run_.live()) attempt(case_run_, [&] { batch_ = environment_.worker().warm_up(spec); });
  }

  void sample(benchmark::State& state) {
    const auto batch = static_cast<benchmark::IterationCount>(batch_);
    SteadySampler steady(environment_.worker());
    try {
      while (state.KeepRunningBatch(batch)) {
        // Google Benchmark decides how long a benchmark runs, so the timeout applies to each
        // sample.
        environment_.worker().forget_time(case_run_.spec);
        const Sample sample = steady.take_round({{&case_run_, case_run_.timer, batch_}})[0];
        state.SetIterationTime(sample.iteration_s * static_cast<double>(batch));
      }
    } catch (const CardBusy&) {
      return steady.withhold_time(case_run_);
    } catch (const CaseEnded&) {
      return;
    }
    const auto rate = benchmark::Counter::kIsIterationInvariantRate;
    state.counters["bytes_per_second"] = {case_run_.plan.bytes, rate};
    state.counters["flops_per_second"] = {case_run_.plan.flops, rate};
    state.SetLabel(name_of(case_run_.device.kind) + ", " + name_of(case_run_.timer) +
                   (case_run_.result.verification ? "" : ", not verified"));
  }

  const Catalogue& catalogue_;
  RunEnvironment& environment_;
  const std::vector<CaseSpec>& specs_;
  bool lacks_comparison_ = false;
  CaseRun case_run_;
  std::size_t batch_ = 1;
  std::set<Status> seen_;
};

/// Google Benchmark empties whatever file it is told to write to.
void require_replaceable_output(const Strings& flags) {
  const std::string flag = "--benchmark_out=";
  std::string output = environment("BENCHMARK_OUT");
  for (const std::string& word : flags) {
    if (word.starts_with(flag)) output = word.substr(flag.size());
  }
  with_origin("--benchmark_out", [&] { require_replaceable(output, "benchmark"); });
}

void initialise(const Strings& flags) {
  // Google Benchmark keeps a pointer to the program's name.
  static Strings command;
  command = flags;
  command.insert(command.begin(), "twinkern bench");
  std::vector<char*> pointers = argument_pointers(command);
  int count = static_cast<int>(command.size());
  benchmark::Initialize(&count, pointers.data(), [] {
    // Google Benchmark calls this help printer for a bad value, and would then exit with 0.
    throw InputError("a --benchmark_ flag has a value that Google Benchmark does not take");
  });
  if (count > 1) throw InputError(std::string("Google Benchmark does not take ") + pointers[1]);
}

}  // namespace

std::vector<Request> requests_for_all(const Settings& axes, const Catalogue& catalogue) {
  std::vector<Request> requests;
  Strings refusals;
  for (const auto& workload : catalogue) {
    const Request request{workload->info().name, "", axes};
    try {
      expand_cases({request}, catalogue, {});
      requests.push_back(request);
    } catch (const InputError& error) {
      refusals.emplace_back(error.what());
    }
  }
  if (requests.empty()) throw InputError(refusals.at(0));
  return requests;
}

int run_benchmarks(const std::vector<Request>& requests, const Strings& flags,
                   const Catalogue& catalogue, Observer& observer) {
  validate_requests(requests, catalogue);
  require_replaceable_output(flags);
  initialise(flags);
  RunEnvironment environment(requests, catalogue, observer);
  benchmark::AddCustomContext("twinkern", tool_version() + ' ' + tool_commit());
  for (const auto& [key, device] : environment.choice().devices) {
    benchmark::AddCustomContext(key + "_device", device.name + " (" + device.runtime + ")");
  }
  const std::vector<CaseSpec> specs =
      expand_cases(requests, catalogue, environment.choice().hardware());
  environment.try_all_compile_settings(specs);
  Benchmarks benchmarks(catalogue, environment, specs);
  for (const CaseSpec& spec : specs) {
    const auto body = [&benchmarks, spec](benchmark::State& state) { benchmarks.run(state, spec); };
    benchmark::RegisterBenchmark(spec.id.c_str(), body)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return matched == 0 ? 2 : benchmarks.exit_status();
}

}  // namespace twinkern
