#include "core/timing/operations.hpp"

#include "core/timing/sampler.hpp"

namespace twinkern {
namespace {

constexpr std::size_t samples = 7;
/// An operation may be several launches, and a batch must fit in the queue.
constexpr std::size_t launches_assumed = 4;

class Alone : public Instance {
 public:
  explicit Alone(const Operation& operation) : operation_(operation) {}
  void reset() override {}
  void iterate() override { operation_.enqueue(); }
  std::optional<Verification> verify() override { return std::nullopt; }

 private:
  const Operation& operation_;
};

}  // namespace

std::vector<OperationTime> time_operations(Instance& instance,
                                           MeasuringKernels& measuring_kernels) {
  const DeviceInfo& device = measuring_kernels.device().info();
  const Plan plan{
      .program = {}, .launches = launches_assumed, .waits_on_host = device.api == host_api};
  const Timer timer = resolve_timer(Timer::automatic, plan, device);
  std::vector<OperationTime> times;
  const std::vector<Operation> operations = instance.operations();
  // Buffers are shared, and cuBLAS skips an axpy whose factor another case has left at 0.
  if (!operations.empty()) instance.iterate();
  for (const Operation& operation : operations) {
    Alone alone(operation);
    Sampler sampler(measuring_kernels, alone, plan, false);
    const std::size_t batch = sampler.warm_up();
    std::vector<double> samples_s(samples);
    for (double& each_s : samples_s) each_s = sampler.sample(timer, batch).iteration_s;
    times.push_back({operation.name, operation.calls, estimate_median(samples_s).median});
  }
  if (!times.empty()) measuring_kernels.require_quiet_spell();
  return times;
}

}  // namespace twinkern
