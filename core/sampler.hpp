#pragma once

#include <cstddef>
#include <limits>

#include "core/instruments.hpp"
#include "core/workload.hpp"

namespace twinkern {

constexpr std::size_t max_batch_launches = 256;

/// The timer that a request comes to on this device. Throws Unsupported where it cannot be met.
Timer resolve_timer(Timer requested, const Plan& plan, const DeviceInfo& device);

struct Sample {
  double iteration_s = 0;
  std::size_t discarded = 0;  ///< attempts whose gate opened early, or that were interrupted
  double resolution_s = 0;    ///< how far the ticks of the device's clock may have moved it
};

/// Takes single samples of one case. `run`, `study` and `bench` all measure through it.
class Sampler {
 public:
  Sampler(Instruments& instruments, Instance& instance, const Plan& plan, bool cold);

  /// Warms the case up, and gives the iterations that a sample should hold.
  std::size_t warm_up();
  Sample sample(Timer timer, std::size_t iterations);

 private:
  // These count a pass of fused iterations as one.
  std::size_t usual_batch();
  Sample take(Timer timer, std::size_t iterations);
  void lead_in();
  void iterate(std::size_t iterations);
  double wall_s(std::size_t iterations);
  /// The whole time between the stamps, which must lie between the two limits.
  Sample gated(std::size_t iterations, double least_s,
               double most_s = std::numeric_limits<double>::infinity());
  Sample stamps(std::size_t iterations);

  Instruments& instruments_;
  Instance& instance_;
  std::size_t launches_;
  std::size_t fused_;
  bool consumes_input_;
  Kernel* cache_flush_;
  bool slow_ = false;
  double hold_s_ = 1e-3;
};

}  // namespace twinkern
