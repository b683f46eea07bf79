#pragma once

#include "runner/plan/request.hpp"
#include "workloads/scenes/scenes.hpp"

namespace twinkern {

/// A SimulationFault means that the kernels gave a wrong answer, or that a field is no longer
/// finite. The exit status is then 1.
struct SimulationFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A Simulation runs a workload's scene on one device, in this process rather than in a worker.
class Simulation {
 public:
  /// The request must expand to one case, whose kernels are verified first. Throws InputError or
  /// SimulationFault.
  Simulation(Request request, const Catalogue& catalogue, bool mirrored);

  /// Returns the seconds that the device took.
  double advance(std::int64_t steps);

  /// Where a value is not finite, the steps are run again to find the first bad one, and
  /// SimulationFault is thrown.
  Snapshot snapshot();

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const CaseSpec& spec() const { return spec_; }
  [[nodiscard]] const DeviceInfo& device() const { return device_->info(); }
  [[nodiscard]] double step_flops() const { return step_flops_; }
  [[nodiscard]] std::int64_t steps_done() const { return done_; }

 private:
  void load(const Workload& workload, const SceneInfo& info, bool mirrored);
  [[noreturn]] void throw_at_first_bad_step(const std::string& seen);

  CaseSpec spec_;
  double step_flops_ = 0;
  std::unique_ptr<Device> device_;
  std::unique_ptr<Module> module_;
  Buffers buffers_;
  std::unique_ptr<Scene> scene_;
  std::int64_t done_ = 0;
  std::int64_t last_finite_ = 0;
};

}  // namespace twinkern
