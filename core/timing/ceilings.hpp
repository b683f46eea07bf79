#pragma once

namespace twinkern {

class MeasuringKernels;

/// The best rates measured on a device. 0 stands for not measured.
struct Ceilings {
  double copy_gb_per_s = 0;  ///< bytes read plus bytes written
  double f32_gflop_per_s = 0;
  double f64_gflop_per_s = 0;
};

Ceilings measure_ceilings(MeasuringKernels& measuring_kernels);

/// Two APIs on one card are held to the same ceilings: the better of each.
Ceilings best_of(const Ceilings& a, const Ceilings& b);

}  // namespace twinkern
