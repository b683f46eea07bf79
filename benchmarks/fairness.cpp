// Usage: benchmark_fairness [SIZES]
//
// This counts how often the verdicts are wrong. An iteration of `base` and of `copy` is 50 steps of
// matched FDTD, and one of `longer` is 51, so the true ratios are 1 and 1.02. Each of 20 runs has
// its own worker and seed. The true ratio of `base` between the APIs is not known, but reruns must
// agree about it.

#include "benchmarks/target.hpp"
#include "runner/execute/run.hpp"
#include "runner/worker/worker.hpp"
#include "workloads/fdtd.hpp"

namespace twinkern {
namespace {

constexpr int runs = 20;

std::size_t steps_of(const Setup& setup) { return setup.variant == "longer" ? 51 : 50; }

class RepeatedInstance : public Instance {
 public:
  RepeatedInstance(std::unique_ptr<Instance> one, std::size_t steps)
      : one_(std::move(one)), steps_(steps) {}
  void reset() override { one_->reset(); }
  void iterate() override {
    for (std::size_t step = 0; step < steps_; ++step) one_->iterate();
  }
  std::optional<Verification> verify() override { return one_->verify(); }

 private:
  std::unique_ptr<Instance> one_;
  std::size_t steps_;
};

class RepeatedProblem : public Problem {
 public:
  explicit RepeatedProblem(std::unique_ptr<Problem> one) : one_(std::move(one)) {}
  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    return std::make_unique<RepeatedInstance>(one_->instantiate(setup, module, buffers),
                                              steps_of(setup));
  }

 private:
  std::unique_ptr<Problem> one_;
};

class Repeated : public Workload {
 public:
  [[nodiscard]] WorkloadInfo info() const override {
    WorkloadInfo info = fdtd_->info();
    info.variants.clear();
    for (const char* name : {"base", "copy", "longer"})
      info.variants.push_back({name, "", {16, 16, 1}, true});
    return info;
  }
  [[nodiscard]] Plan plan(const Setup& setup) const override {
    Plan plan = fdtd_->plan(setup);
    plan.launches *= steps_of(setup);
    plan.bytes *= static_cast<double>(steps_of(setup));
    plan.flops *= static_cast<double>(steps_of(setup));
    return plan;
  }
  [[nodiscard]] std::unique_ptr<Problem> problem(const Setup& setup) const override {
    return std::make_unique<RepeatedProblem>(fdtd_->problem(setup));
  }

 private:
  std::shared_ptr<const Workload> fdtd_ = fdtd_workload();
};

class NotesOnly : public Observer {
 public:
  void working(const Progress& /*progress*/) override {}
  void finished(const Progress& /*progress*/) override {}
  void note(const std::string& message) override { std::cerr << message << '\n'; }
};

/// The comparisons with `base` are keyed by the other case's id, so that reruns can be counted
/// together.
std::map<std::string, std::vector<Comparison>> collect(const Catalogue& catalogue,
                                                       const std::string& sizes) {
  std::map<std::string, std::vector<Comparison>> found;
  for (int seed = 1; seed <= runs; ++seed) {
    const TempFolder folder;
    const Request request{
        "fdtd", "", {{"size", {{sizes}, "SIZES"}}, {"seed", {{std::to_string(seed)}, ""}}}};
    NotesOnly observer;
    // Both a temporary folder and a result folder are locked, so they cannot be the same one.
    const RunOutcome outcome =
        run_job({.requests = {request}, .output = folder.path() / "results"}, catalogue, observer);
    for (const CaseResult& result : outcome.results.cases) {
      if (result.reason) throw InputError(result.id + ": " + *result.reason);
    }
    if (outcome.exit_status() != 0) throw InputError("the run was stopped");
    if (seed == 1) std::cout << outcome.results.machine.devices.at(0).name << '\n';
    for (const Comparison& comparison : outcome.results.comparisons) {
      if (comparison.b.starts_with("fdtd/base/")) found[comparison.a].push_back(comparison);
    }
  }
  return found;
}

std::ptrdiff_t covering(const std::vector<Comparison>& comparisons) {
  std::vector<double> ratios(comparisons.size());
  std::ranges::transform(comparisons, ratios.begin(), &Comparison::ratio);
  const double median = estimate_median(ratios).median;
  return std::ranges::count_if(
      comparisons, [&](const Comparison& one) { return one.low <= median && median <= one.high; });
}

int score(const std::map<std::string, std::vector<Comparison>>& found) {
  Scorecard card;
  for (const auto& [id, comparisons] : found) {
    const auto count = [&all = comparisons](Verdict verdict) {
      return std::ranges::count(all, verdict, &Comparison::verdict);
    };
    const auto [least, most] = std::ranges::minmax(comparisons, {}, &Comparison::ratio);
    const std::string figure = fmt::format(
        "{}: ratio {:.4f} to {:.4f}; {} faster, {} slower, {} same", id, least.ratio, most.ratio,
        count(Verdict::faster), count(Verdict::slower), count(Verdict::same));
    if (id.starts_with("fdtd/base/")) {
      card.add(fmt::format("{}; {} intervals hold the median of the runs", figure,
                           covering(comparisons)),
               "never both faster and slower",
               count(Verdict::faster) == 0 || count(Verdict::slower) == 0);
    } else if (id.starts_with("fdtd/copy/")) {
      card.add(figure, "at most 1 of 20 faster or slower",
               count(Verdict::not_comparable) == 0 &&
                   count(Verdict::faster) + count(Verdict::slower) <= 1);
    } else {
      card.add(figure, "at least 19 of 20 slower", count(Verdict::slower) >= runs - 1);
    }
  }
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) try {
  const twinkern::Catalogue catalogue{std::make_shared<twinkern::Repeated>()};
  const std::string argument = argc > 1 ? argv[1] : "18,1026,4098";
  if (argument == twinkern::worker_argument) return twinkern::serve_as_worker(catalogue);
  return twinkern::score(twinkern::collect(catalogue, argument));
} catch (const std::exception& error) {
  std::cerr << "benchmark_fairness: " << error.what() << '\n';
  return 2;
}
