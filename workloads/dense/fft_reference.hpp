#pragma once

#include <complex>

#include "core/device/algebra.hpp"

namespace twinkern::fft {

using Complex = std::complex<double>;

Transform transform_of(const Setup& setup);
std::uint64_t points_of(const Transform& transform);
/// The complex values in one spectrum.
std::uint64_t spectrum_values(const Transform& transform);

/// exp(-2 pi i k / order), correctly rounded but for rare ties.
Complex root_of_unity(std::uint64_t k, std::uint64_t order);

/// The forward transform of one array, by Cooley and Tukey's recursion along each axis.
void transform_in_place(std::vector<Complex>& values, const std::vector<std::int64_t>& sides);

/// A batch of inputs with their transforms. Each is one of a few random signals times a random
/// power of two and a sign, which is exact, so a batch of any length has every value checked.
class Reference {
 public:
  explicit Reference(const Setup& setup);

  /// Real `i` of the whole batch; a complex value is two.
  [[nodiscard]] double input(std::uint64_t i) const { return value(inputs_, i); }
  [[nodiscard]] double output(std::uint64_t i) const { return value(outputs_, i); }
  /// The root of the mean square of the outputs of the largest factor.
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
