#include "benchmarks/fairness/planted_steps.hpp"

#include "workloads/fdtd.hpp"

namespace twinkern {
namespace {

std::size_t steps_of(const Setup& setup) {
  return setup.variant == "more-" + name_of(setup.context.language) ? 51 : 50;
}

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
    info.name = "steps";
    info.variants.clear();
    for (const char* name : {"base", "more-cuda", "more-opencl"})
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

}  // namespace

std::shared_ptr<const Workload> planted_steps_workload() { return std::make_shared<Repeated>(); }

}  // namespace twinkern
