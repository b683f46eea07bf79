#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "core/timing/measuring_kernels.hpp"
#include "core/workload/workload.hpp"

namespace twinkern {

constexpr std::size_t max_batch_launches = 256;
/// A driver's queue holds about 1,000 launches, and more cannot wait behind a gate.
constexpr std::size_t most_gated_launches = 900;

/// Gives the timer that serves the request on this device. Throws Unsupported where none can.
Timer resolve_timer(Timer requested, const Plan& plan, const DeviceInfo& device);

struct Sample {
  double iteration_s = 0;
  /// An attempt is discarded where its gate opened early, or where it was interrupted.
  std::size_t discarded = 0;
  double resolution_s = 0;  ///< The ticks of the device's clock may have moved the sample this far.
  double clock_mhz = 0;     ///< The SM clock is 0 where the device does not tell it.
  double timed_s = 0;       ///< All the iterations and shots of the sample took this long together.
};

/// Gives the resolution of a case's time, from those of its samples.
double resolution_of(std::vector<double> resolutions_s);

/// A Sampler takes single samples of one case. `run`, `study` and `bench` all measure through it.
class Sampler {
 public:
  Sampler(MeasuringKernels& measuring_kernels, Instance& instance, const Plan& plan, bool cold);

  /// Warms the case up, and gives the iterations that a sample should hold.
  std::size_t warm_up();
  Sample sample(Timer timer, std::size_t iterations);
  /// Goes on with the same case in another context, and launches it there once.
  void move_to(MeasuringKernels& measuring_kernels, Instance& instance);

 private:
  // The private functions count a pass of fused iterations as one iteration.
  std::size_t usual_batch();
  Sample take(Timer timer, std::size_t iterations);
  void bring_into_cache();
  void lead_in();
  void iterate(std::size_t iterations);
  double wall_s(std::size_t iterations);
  /// Gives the whole time between the stamps. An attempt that takes `most_s` or longer is
  /// discarded.
  Sample gated(std::size_t iterations, double most_s = std::numeric_limits<double>::infinity());
  double events_s(std::size_t iterations);
  /// Gives the whole time of the iterations, as the mean of as many readings (shots) as the clock's
  /// tick calls for.
  Sample mean_of_shots(Timer timer, std::size_t iterations);
  /// Gives the whole time of the iterations, by one of the device's clocks.
  Sample on_device(Timer timer, std::size_t iterations);

  MeasuringKernels* measuring_kernels_;
  Instance* instance_;
  std::size_t launches_;
  std::size_t fused_;
  bool consumes_input_;
  bool may_stay_in_cache_;
  Kernel* cache_flush_;
  bool slow_ = false;
  bool is_few_ticks_ = false;      ///< The last sample was too short for one reading of the clock.
  std::size_t missed_clocks_ = 0;  ///< The stamps of so many samples in a row gave no SM clock.
  double hold_s_ = 1e-3;
};

}  // namespace twinkern
