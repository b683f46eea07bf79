#pragma once

namespace twinkern {

class MeasuringKernels;

/// Ceilings are the best rates that were measured on a device. A rate of 0 was not measured.
struct Ceilings {
  double copy_gb_per_s = 0;  ///< The copy rate counts bytes read plus bytes written.
  double f32_gflop_per_s = 0;
  double f64_gflop_per_s = 0;
};

Ceilings measure_ceilings(MeasuringKernels& measuring_kernels);

/// Gives the better of each rate, so that all APIs on one card have the same ceilings.
Ceilings best_of(const Ceilings& a, const Ceilings& b);

}  // namespace twinkern
