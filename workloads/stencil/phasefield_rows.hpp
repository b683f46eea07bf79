#pragma once

#include "workloads/stencil/model.hpp"

namespace twinkern::stencil::phasefield {

/// The coefficients by name, in their order.
template <class T>
struct Terms {
  explicit Terms(const Coefficients& k)
      : stiffness(k[0]),
        well(k[1]),
        drive(k[2]),
        slope(k[3]),
        d_liquid(k[4]),
        d_solid(k[5]),
        gamma(k[6]),
        rejected(k[7]) {}

  T stiffness;  ///< A
  T well;       ///< C
  T drive;      ///< -B dT is drive + slope c_L
  T slope;
  T d_liquid;
  T d_solid;
  T gamma;
  T rejected;  ///< 1 - k
};

void update_f32(const Row<float>& row, const Coefficients& k);
void update_f64(const Row<double>& row, const Coefficients& k);

}  // namespace twinkern::stencil::phasefield
