// This model grows an Al-Si dendrite. docs/reference/stencil-workloads.md gives its equations and
// sources.

#include "workloads/real_parameter.hpp"
#include "workloads/reals.hpp"
#include "workloads/stencil/phasefield_rows.hpp"

namespace twinkern::stencil {

namespace {

using Terms = phasefield::Terms<double>;

constexpr double liquidus_slope = -6.5;  // K/wt%
constexpr double partition = 0.13;
constexpr double gibbs_thomson = 1.96e-7;      // K m
constexpr double liquid_diffusivity = 5.5e-9;  // m^2/s
constexpr double solid_diffusivity = 1e-12;
constexpr double fusion_entropy = 1e6;  // J/(m^3 K)
constexpr double melt_solute = 3;       // wt%
constexpr double undercooling = 12;     // K
constexpr double mobility = 0.03;       // m/(s K)
constexpr double interface_cells = 4;
constexpr double seed_cells = 8;
/// From gamma = 1/15 on, a crystal lacks some orientations, and the equation is ill-posed.
constexpr double most_gamma = 0.06;

double profile_factor() { return std::log(9.0); }

Coefficients coefficients_for(double dt, double gamma) {
  const double b = profile_factor();
  const double width = interface_cells * crystal_spacing_m;
  const double sigma = gibbs_thomson * fusion_entropy;
  const double m = b * mobility / (3 * width * fusion_entropy);
  const double per_area = dt / (crystal_spacing_m * crystal_spacing_m);
  const double per_kelvin = m * fusion_entropy * dt;
  return {m * (3 * width * sigma / b) * per_area,
          m * (6 * sigma * b / width) * dt,
          per_kelvin * (undercooling - liquidus_slope * melt_solute),
          per_kelvin * liquidus_slope,
          liquid_diffusivity * per_area,
          partition * solid_diffusivity * per_area,
          gamma,
          1 - partition};
}

/// Forward Euler is stable while a step reduces no mode by more than twice its amplitude. The
/// fastest mode is a chequerboard of phi.
double longest_step_ns(double gamma) {
  const Terms k(coefficients_for(1e-9, gamma));
  // The trace of dJ/d(grad phi) is largest along <111>, where S = 1/3.
  const double alpha = 1 - 5 * gamma / 3;
  const double trace = alpha * (3 * alpha + 64 * gamma / 3);
  // A rise of phi enriches the liquid, which lowers the drive.
  const double front_solute = melt_solute - undercooling / liquidus_slope;
  double feedback = 0;
  for (int i = 0; i < 100; ++i) {
    const double phi = i / 100.0;
    feedback = std::max(feedback, -k.slope * front_solute * k.rejected / (1 - k.rejected * phi) *
                                      30 * std::pow(phi * (1 - phi), 2));
  }
  return 2 / std::max(4 * k.stiffness * trace + 2 * k.well + feedback, 12 * k.d_liquid);
}

double liquid(const Around& f, const Point& at, const Terms& k) {
  return f.at(1, at) / (1 - k.rejected * f.at(0, at));
}

/// Returns the fluxes of phi and c through the face between two neighbours along `axis`.
Values fluxes(const Around& f, const Point& low, const Point& high, std::size_t axis,
              const Terms& k) {
  const auto difference = [&](Point at, std::size_t along) {
    at[along] = 1;
    const double up = f.at(0, at);
    at[along] = -1;
    return up - f.at(0, at);
  };
  std::array<double, 3> g{f.at(0, high) - f.at(0, low)};
#pragma GCC unroll 2
  for (std::size_t i = 1; i < 3; ++i)
    g[i] = (difference(low, (axis + i) % 3) + difference(high, (axis + i) % 3)) / 4;
  const double length = g[0] * g[0] + g[1] * g[1] + g[2] * g[2] + 1e-20;
  std::array<double, 3> n{};
#pragma GCC unroll 3
  for (std::size_t i = 0; i < 3; ++i) n[i] = g[i] * g[i] / length;
  const double s = n[0] * n[0] + n[1] * n[1] + n[2] * n[2];
  const double alpha = 1 - 3 * k.gamma + 4 * k.gamma * s;
  const double solid = (f.at(0, low) + f.at(0, high)) / 2;
  return {
      alpha * g[0] * (alpha + 16 * k.gamma * (n[0] - s)),
      (k.d_liquid + (k.d_solid - k.d_liquid) * solid) * (liquid(f, high, k) - liquid(f, low, k))};
}

/// Inlining and unrolling turn the offsets into constants, which is several times as fast.
[[gnu::flatten]] Values reference(const Around& f, const Coefficients& coefficients) {
  const Terms k(coefficients);
  Values next{f.at(0), f.at(1)};
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Point down{};
    Point up{};
    down[axis] = -1;
    up[axis] = 1;
    const Values lower = fluxes(f, down, {}, axis, k);
    const Values upper = fluxes(f, {}, up, axis, k);
    next[0] += k.stiffness * (upper[0] - lower[0]);
    next[1] += upper[1] - lower[1];
  }
  const double phi = f.at(0);
  const double p_prime = 30 * phi * phi * (1 - phi) * (1 - phi);
  const double q_prime = 2 * phi * (1 - phi) * (1 - 2 * phi);
  next[0] += (k.drive + k.slope * liquid(f, {}, k)) * p_prime - k.well * q_prime;
  return next;
}

Values in_melt(double phi, double c_liquid) {
  return {phi, c_liquid * (1 - (1 - partition) * phi)};
}

/// The start has interfaces in every direction, about 30 cells apart.
Values rough_start(const Point& cell, const Values& noise) {
  const auto wave = [&](std::size_t axis, std::int64_t period) {
    return std::abs(4.0 * static_cast<double>(cell[axis] % period) / static_cast<double>(period) -
                    2) -
           1;
  };
  return in_melt(0.5 + 0.13 * (wave(0, 29) - wave(1, 31) + wave(2, 37)) + 0.1 * noise[0],
                 melt_solute * (1.2 + 0.2 * noise[1]));
}

}  // namespace

Model phasefield_model(const Setup& setup) {
  const double dt = real_parameter(setup, "dt");
  const double gamma = real_parameter(setup, "gamma");
  if (gamma < 0 || gamma > most_gamma)
    throw InputError(fmt::format("gamma is {}, and must lie from 0 to {}", gamma, most_gamma));
  if (dt <= 0) throw InputError(fmt::format("dt is {}, and must be above 0", dt));
  if (const double limit = longest_step_ns(gamma); dt > limit) {
    throw InputError(
        fmt::format("the time step dt = {} ns is unstable; the limit for gamma = {} is {} ns", dt,
                    gamma, std::floor(limit * 10) / 10));
  }
  Coefficients coefficients = coefficients_for(dt * 1e-9, gamma);
  for (double& value : coefficients) value = rounded(setup.precision, value);
  return {.name = "phasefield",
          .fields = {"phi", "c"},
          .has_edges = true,
          // Each of three faces takes 26 operations for phi and 5 for c, and the cell takes 31.
          .flops = 124,
          // A value's own sums add about 3 epsilons. Each of six fluxes has about 20 roundings of
          // half an epsilon, and a weight under 0.08.
          .error_each_step = 8,
          .scales = {1, 4},
          .coefficients = std::move(coefficients),
          .reference = reference,
          .rough_start = rough_start,
          .update_f32 = phasefield::update_f32,
          .update_f64 = phasefield::update_f64};
}

Start crystal_seed(const std::array<double, 3>& centre) {
  return [centre](const Point& cell) {
    double squared = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
      squared += std::pow(static_cast<double>(cell[axis]) + 0.5 - centre[axis], 2);
    const double outside = (std::sqrt(squared) - seed_cells) / interface_cells;
    return in_melt((1 - std::tanh(profile_factor() * outside)) / 2, melt_solute);
  };
}

}  // namespace twinkern::stencil
