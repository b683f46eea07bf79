#include "core/timing/kernel_times.hpp"

#include "core/system/host.hpp"
#include "core/timing/sampler.hpp"
#include "core/timing/statistics.hpp"

namespace twinkern {
namespace {

constexpr std::size_t most_sequence_samples = 9;
constexpr double sequence_budget_s = 0.15;
constexpr std::size_t most_gate_attempts = 8;
constexpr std::size_t words_of_stamp = stamps_bytes / sizeof(std::uint64_t);

using SecondsByKernel = std::map<std::string, double>;

/// Puts a stamp wherever the sequence turns from one kernel to another.
class StampedSequence {
 public:
  StampedSequence(const Strings& stretches, MeasuringKernels& measuring_kernels)
      : stretches_(stretches),
        measuring_kernels_(measuring_kernels),
        stamps_(measuring_kernels.device().allocate((stretches.size() + 1) * stamps_bytes)) {
    for (std::size_t i = 0; i <= stretches.size(); ++i)
      kernels_.push_back(measuring_kernels.bind_stamp(*stamps_, i * words_of_stamp));
  }

  /// `prepare` comes before each attempt, and `lead_in` is enqueued behind its gate.
  SecondsByKernel sample(Instance& instance, ObservedModule& module,
                         const std::function<void()>& prepare,
                         const std::function<void()>& lead_in) {
    const double cost_s = measuring_kernels_.stamp_cost_s();
    for (std::size_t attempt = 0; attempt < most_gate_attempts; ++attempt) {
      prepare();
      const auto gated =
          measuring_kernels_.time_gated(hold_s_, lead_in, [&] { enqueue(instance, module); });
      hold_s_ = std::min(2 * gated.enqueue_s + 200e-6, 0.5);
      if (!gated.work_s) continue;
      const auto words = stamps_->read<std::int64_t>(kernels_.size() * words_of_stamp);
      SecondsByKernel times;
      for (std::size_t i = 0; i < stretches_.size(); ++i) {
        const std::int64_t ns = words[(i + 1) * words_of_stamp] - words[i * words_of_stamp];
        times[stretches_[i]] += static_cast<double>(ns) * 1e-9 - cost_s;
      }
      return times;
    }
    throw Unsupported("the sequence could not be gated");
  }

 private:
  void enqueue(Instance& instance, ObservedModule& module) {
    std::size_t next = 0;
    module.observe(
        [&](const ObservedLaunch& launch, Kernel& kernel) {
          if (next == 0 || launch.kernel != stretches_[next - 1]) {
            if (next == stretches_.size() || launch.kernel != stretches_[next])
              throw Unsupported("the iterations do not all launch the same kernels");
            kernels_[next++]->enqueue();
          }
          kernel.enqueue();
        },
        [&] { instance.iterate(); });
    for (; next < kernels_.size(); ++next) kernels_[next]->enqueue();
  }

  const Strings& stretches_;
  MeasuringKernels& measuring_kernels_;
  std::unique_ptr<Buffer> stamps_;
  std::vector<std::unique_ptr<Kernel>> kernels_;
  double hold_s_ = 1e-3;
};

SecondsByKernel sample_by_events(Instance& instance, ObservedModule& module, Device& device) {
  SecondsByKernel times;
  module.observe(
      [&](const ObservedLaunch& launch, Kernel& kernel) {
        times[launch.kernel] += device.time_with_events_s([&] { kernel.enqueue(); });
      },
      [&] { instance.iterate(); });
  return times;
}

/// Names the kernel of each run of launches that have the same one.
Strings stretches_of(const std::vector<ObservedLaunch>& launches) {
  Strings stretches;
  for (const ObservedLaunch& launch : launches) {
    if (stretches.empty() || stretches.back() != launch.kernel) stretches.push_back(launch.kernel);
  }
  return stretches;
}

/// An iteration leads in unless it would consume the input, and each stretch has its stamp.
std::size_t gated_launches(std::size_t launches, std::size_t stretches, bool consumes_input) {
  return (consumes_input ? 1 : 2) * launches + stretches;
}

/// Stamps would add a pair file's copies and fills to the time of the kernel before them.
bool has_only_launches(const Plan& plan, std::size_t launches) {
  return plan.declared.empty() || plan.launches <= launches;
}

bool takes_sample(std::size_t taken, const Stopwatch& watch) {
  return taken == 0 || (taken < most_sequence_samples && watch.elapsed_s() < sequence_budget_s);
}

}  // namespace

std::map<std::string, KernelTime> time_kernels(Instance& instance, ObservedModule& module,
                                               MeasuringKernels& measuring_kernels,
                                               const Plan& plan, bool cold) {
  Device& device = measuring_kernels.device();
  const bool consumes_input = plan.consumes_input || instance.consumes_input();
  const auto prepare = [&] {
    if (consumes_input) instance.refresh();
    device.finish();
  };
  const auto lead_in = [&] {
    if (cold) return measuring_kernels.cache_flush().enqueue();
    consumes_input ? measuring_kernels.wake() : instance.iterate();
  };
  prepare();
  const std::vector<ObservedLaunch> launches = module.launches_of([&] { instance.iterate(); });
  std::map<std::string, KernelTime> times;
  for (const ObservedLaunch& launch : launches) ++times[launch.kernel].launches;
  if (times.size() < 2) return {};
  const Strings stretches = stretches_of(launches);
  std::optional<StampedSequence> stamped;
  if (device.info().has_clock && has_only_launches(plan, launches.size()) &&
      gated_launches(launches.size(), stretches.size(), consumes_input) <= most_gated_launches)
    stamped.emplace(stretches, measuring_kernels);
  std::map<std::string, std::vector<double>> samples_s;
  const Stopwatch watch;
  for (std::size_t k = 0; takes_sample(k, watch); ++k) {
    if (!stamped) prepare();
    if (!stamped && cold) lead_in();
    for (const auto& [kernel, each_s] : stamped
                                            ? stamped->sample(instance, module, prepare, lead_in)
                                            : sample_by_events(instance, module, device))
      samples_s[kernel].push_back(each_s / static_cast<double>(plan.fused));
  }
  measuring_kernels.require_quiet_spell();
  for (auto& [kernel, time] : times) {
    time.all_s = std::max(estimate_median(samples_s.at(kernel)).median, 0.0);
    time.timer = stamped ? Timer::stamps : Timer::events;
  }
  return times;
}

}  // namespace twinkern
