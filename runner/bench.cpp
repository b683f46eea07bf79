#include "runner/bench.hpp"

#include <benchmark/benchmark.h>

#include <set>

#include "core/file_kinds.hpp"
#include "core/process.hpp"
#include "core/version.hpp"
#include "runner/cases.hpp"
#include "runner/site.hpp"
#include "runner/sitting.hpp"

namespace twinkern {
namespace {

/// The library calls a benchmark several times over, so the latest case stays prepared.
class Benchmarks {
 public:
  Benchmarks(const Catalogue& catalogue, Site& site) : catalogue_(catalogue), site_(site) {}

  void run(benchmark::State& state, const CaseSpec& spec) {
    if (trial_.spec.id != spec.id) prepare(spec);
    if (trial_.live()) attempt(trial_, [&] { sample(state); });
    seen_.insert(trial_.result.status);
    if (trial_.live()) return;
    const std::string message =
        name_of(trial_.result.status) + ": " + trial_.result.reason.value_or("");
    state.SkipWithError(message.c_str());
  }

  [[nodiscard]] int exit_status() const {
    if (seen_.contains(Status::failed)) return 1;
    return seen_.contains(Status::skipped) && !seen_.contains(Status::ok) ? 2 : 0;
  }

 private:
  void prepare(const CaseSpec& spec) {
    trial_ = plan_trial(spec, catalogue_, site_.choice());
    seat_trials({&trial_}, site_.room());
    prepare_trials(site_.lab(), {&trial_}, [](const std::string&) {});
    if (trial_.live()) attempt(trial_, [&] { batch_ = site_.lab().warm_up(spec); });
  }

  void sample(benchmark::State& state) {
    const auto batch = static_cast<benchmark::IterationCount>(batch_);
    while (state.KeepRunningBatch(batch)) {
      // The library decides how long a benchmark runs, so the timeout bounds each sample.
      site_.lab().forget_time(trial_.spec);
      const Sample sample = site_.lab().sample(trial_.spec, trial_.timer, batch_);
      state.SetIterationTime(sample.iteration_s * static_cast<double>(batch));
    }
    const auto rate = benchmark::Counter::kIsIterationInvariantRate;
    state.counters["bytes_per_second"] = {trial_.plan.bytes, rate};
    state.counters["flops_per_second"] = {trial_.plan.flops, rate};
    state.SetLabel(name_of(trial_.device.kind) + ", " + name_of(trial_.timer) +
                   (trial_.result.check ? "" : ", not verified"));
  }

  const Catalogue& catalogue_;
  Site& site_;
  Trial trial_;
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
  // The library keeps a pointer to the program's name.
  static Strings command;
  command = flags;
  command.insert(command.begin(), "twinkern bench");
  std::vector<char*> pointers = argument_pointers(command);
  int count = static_cast<int>(command.size());
  benchmark::Initialize(&count, pointers.data(), [] {
    // It calls this for a bad value, and would then exit with 0.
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
      expand_cases({request}, catalogue, false);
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
  Site site(requests, observer);
  benchmark::AddCustomContext("twinkern", tool_version() + ' ' + tool_commit());
  for (const auto& [api, device] : site.choice().devices) {
    benchmark::AddCustomContext(api + "_device", device.name + " (" + device.runtime + ")");
  }
  Benchmarks benchmarks(catalogue, site);
  const std::vector<CaseSpec> specs = expand_cases(requests, catalogue, site.choice().all_gpus());
  site.try_recipes(specs);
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
