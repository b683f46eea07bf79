// The workload `distributed` is diffusion with a fault on one rank.

#include "tests/support/planted_ranks.hpp"

#include <csignal>
#include <thread>

#include "core/device/ranks.hpp"
#include "workloads/assembled.hpp"
#include "workloads/stencil/workloads.hpp"

namespace twinkern::test {
namespace {

bool has_fault_on_this_rank(const Setup& setup, const std::string& fault) {
  const Ranks* ranks = setup.context.ranks;
  return setup.words.at("fault") == fault && ranks != nullptr &&
         ranks->rank_place().rank == setup.numbers.at("on");
}

class Faulty : public Instance {
 public:
  Faulty(std::unique_ptr<Instance> real, Setup setup)
      : real_(std::move(real)), setup_(std::move(setup)) {}

  void reset() override { real_->reset(); }
  void iterate() override {
    if (has_fault_on_this_rank(setup_, "throw")) throw std::runtime_error("the planted fault");
    if (has_fault_on_this_rank(setup_, "crash")) std::raise(SIGKILL);
    if (has_fault_on_this_rank(setup_, "hang"))
      std::this_thread::sleep_for(std::chrono::seconds(500));
    real_->iterate();
  }
  std::optional<Verification> verify() override { return real_->verify(); }
  double longest_s(double own_s) override { return real_->longest_s(own_s); }
  std::optional<Breakdown> break_down() override { return real_->break_down(); }

 private:
  std::unique_ptr<Instance> real_;
  Setup setup_;
};

class FaultyProblem : public Problem {
 public:
  explicit FaultyProblem(const Setup& setup) : real_(diffusion_workload()->problem(setup)) {}

  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    if (has_fault_on_this_rank(setup, "room")) throw Unsupported("the planted lack of room");
    return std::make_unique<Faulty>(real_->instantiate(setup, module, buffers), setup);
  }

 private:
  std::unique_ptr<Problem> real_;
};

Plan faulty_plan(const Setup& setup) {
  Plan plan = diffusion_workload()->plan(setup);
  if (!has_fault_on_this_rank(setup, "nan")) return plan;
  // Without the copy in halo_unpack, the halo of the second field keeps its NaN, which the second
  // step reads.
  for (auto& [language, source] : plan.program.sources) {
    const std::string copy = "to[i] = from[i];";
    source.replace(source.rfind(copy), copy.size(), ";");
  }
  return plan;
}

}  // namespace

std::shared_ptr<const Workload> faulty_distributed_workload() {
  WorkloadInfo info = diffusion_workload()->info();
  info.name = "distributed";
  info.parameters.push_back(
      choice("fault", "", {"none", "throw", "crash", "hang", "room", "nan"}, {"none"}));
  info.parameters.push_back({"on", "the rank", 0, 9, {1}, {1}});
  return assemble<FaultyProblem>(info, faulty_plan);
}

}  // namespace twinkern::test
