#pragma once

#include "workloads/stencil/model.hpp"

namespace twinkern::stencil::phasefield {

/// Terms names the coefficients, in their order. The symbols are those of
/// docs/reference/stencil-workloads.md.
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

  T stiffness;  ///< This is M ā² dt / h².
  T well;       ///< This is M W dt.
  T drive;      ///< drive + slope c_L is M ΔS dt times the local undercooling.
  T slope;
  T d_liquid;
  T d_solid;
  T gamma;
  T rejected;  ///< This is 1 - k.
};

void update_f32(const Row<float>& row, const Coefficients& k);
void update_f64(const Row<double>& row, const Coefficients& k);

}  // namespace twinkern::stencil::phasefield
