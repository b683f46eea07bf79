#pragma once

#include <complex>

#include "core/device/algebra.hpp"

namespace twinkern::fft {

using Complex = std::complex<double>;

Transform transform_of(const Setup& setup);
std::uint64_t points_of(const Transform& transform);
/// Returns the number of complex values in one spectrum.
std::uint64_t spectrum_values(const Transform& transform);

/// Returns exp(-2 pi i k / order), correctly rounded except in rare ties.
Complex root_of_unity(std::uint64_t k, std::uint64_t order);

/// Computes one array's forward transform, by the Cooley-Tukey recursion along each axis.
void transform_in_place(std::vector<Complex>& values, const std::vector<std::int64_t>& sides);

/// Reference holds a batch of inputs and their transforms. Each input is one of a few random
/// signals times a random sign and power of two. That scaling is exact, so every value of a batch
/// of any length can be verified.
class Reference {
 public:
  explicit Reference(const Setup& setup);

  /// The index `i` counts reals over the whole batch, two for each complex value.
  [[nodiscard]] double input(std::uint64_t i) const { return value(inputs_, i); }
  [[nodiscard]] double output(std::uint64_t i) const { return value(outputs_, i); }
  /// Returns the root mean square of the outputs before their random scaling.
  [[nodiscard]] double scale() const { return scale_; }

  static double host_bytes(const Transform& transform);

 private:
  [[nodiscard]] double value(const std::vector<std::vector<double>>& arrays, std::uint64_t i) const;

  std::uint64_t seed_;
  std::vector<std::vector<double>> inputs_;
  std::vector<std::vector<double>> outputs_;
  double scale_ = 0;
};

}  // namespace twinkern::fft
