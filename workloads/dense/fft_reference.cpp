#include "workloads/dense/fft_reference.hpp"

#include <numbers>

#include "core/util/random.hpp"
#include "workloads/reals.hpp"

namespace twinkern::fft {
namespace {

/// Returns the number of distinct signals in a batch. Where signals repeat, the number is odd, so
/// that a stride that is wrong by a power of two cannot land on the same signal.
std::uint64_t signals_in(const Transform& transform) {
  constexpr std::uint64_t most_points = 1U << 22U;
  return std::min<std::uint64_t>(
      {static_cast<std::uint64_t>(transform.batch), 61, (most_points / points_of(transform)) | 1U});
}

/// `roots` holds the roots of unity for the whole line, which is `skip` times as long as `out`.
void recurse(const Complex* in, std::size_t stride, std::span<Complex> out,
             const std::vector<Complex>& roots, std::size_t skip) {
  const std::size_t half = out.size() / 2;
  if (half == 0) {
    out[0] = *in;
    return;
  }
  recurse(in, 2 * stride, out.first(half), roots, 2 * skip);
  recurse(in + stride, 2 * stride, out.last(half), roots, 2 * skip);
  for (std::size_t k = 0; k < half; ++k) {
    const Complex odd = out[half + k] * roots[k * skip];
    out[half + k] = out[k] - odd;
    out[k] += odd;
  }
}

/// Returns the first `kept` values of each row of `row` values, as a flat array of reals.
std::vector<double> as_reals(const std::vector<Complex>& values, std::size_t row, std::size_t kept,
                             bool with_imaginary) {
  std::vector<double> reals;
  reals.reserve(values.size() / row * kept * (with_imaginary ? 2 : 1));
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % row >= kept) continue;
    reals.push_back(values[i].real());
    if (with_imaginary) reals.push_back(values[i].imag());
  }
  return reals;
}

}  // namespace

Transform transform_of(const Setup& setup) {
  Transform transform{setup.precision,
                      {},
                      setup.numbers.at("batch"),
                      setup.words.at("direction") == "inverse",
                      setup.words.at("signal") == "real"};
  for (const char* side : {"size", "ny", "nz"}) {
    if (std::ssize(transform.sides) < setup.numbers.at("dimensions"))
      transform.sides.push_back(setup.numbers.at(setup.numbers.contains(side) ? side : "size"));
  }
  return transform;
}

std::uint64_t points_of(const Transform& transform) {
  std::uint64_t points = 1;
  for (const std::int64_t side : transform.sides) points *= side;
  return points;
}

std::uint64_t spectrum_values(const Transform& transform) {
  const std::uint64_t row = transform.sides[0];
  return points_of(transform) / row * (transform.is_real ? row / 2 + 1 : row);
}

Complex root_of_unity(std::uint64_t k, std::uint64_t order) {
  const long double angle = -2 * std::numbers::pi_v<long double> * k / order;
  return {static_cast<double>(std::cos(angle)), static_cast<double>(std::sin(angle))};
}

void transform_in_place(std::vector<Complex>& values, const std::vector<std::int64_t>& sides) {
  std::size_t stride = 1;
  for (const std::size_t side : sides) {
    std::vector<Complex> roots(side / 2);
#pragma omp parallel for schedule(static) if (side > (1U << 16U))
    for (std::size_t k = 0; k < roots.size(); ++k) roots[k] = root_of_unity(k, side);
#pragma omp parallel for schedule(static) if (values.size() > (1U << 16U))
    for (std::size_t line = 0; line < values.size() / side; ++line) {
      Complex* const start = &values[line / stride * stride * side + line % stride];
      std::vector<Complex> out(side);
      recurse(start, stride, out, roots, 1);
      for (std::size_t k = 0; k < side; ++k) start[k * stride] = out[k];
    }
    stride *= side;
  }
}

Reference::Reference(const Setup& setup) : seed_(setup.seed) {
  const Transform transform = transform_of(setup);
  const std::size_t points = points_of(transform);
  const std::size_t row = transform.sides[0];
  double squares = 0;
  for (std::uint64_t which = 0; which < signals_in(transform); ++which) {
    const auto random = [&, seed = random_bits(seed_, which)](std::size_t i) {
      return rounded(setup.precision, random_real(seed, i));
    };
    std::vector<Complex> values(points);
    for (std::size_t i = 0; i < points; ++i)
      values[i] = {random(2 * i), transform.is_real ? 0 : random(2 * i + 1)};
    inputs_.push_back(as_reals(values, row, row, !transform.is_real));
    transform_in_place(values, transform.sides);
    outputs_.push_back(as_reals(values, row, transform.is_real ? row / 2 + 1 : row, true));
    if (transform.is_inverse) {
      // The unnormalised inverse of the spectrum is the signal times its length.
      std::swap(inputs_.back(), outputs_.back());
      for (double& each : outputs_.back()) each *= static_cast<double>(points);
    }
    for (const double each : outputs_.back()) squares += each * each;
  }
  scale_ = std::sqrt(squares / static_cast<double>(outputs_.size() * outputs_[0].size()));
}

double Reference::value(const std::vector<std::vector<double>>& arrays, std::uint64_t i) const {
  constexpr std::array<double, 4> factors{1, -1, 0.5, -0.5};
  const std::uint64_t which = i / arrays[0].size();
  return factors[random_bits(~seed_, which) % factors.size()] *
         arrays[which % arrays.size()][i % arrays[0].size()];
}

double Reference::host_bytes(const Transform& transform) {
  return static_cast<double>(sizeof(Complex) * points_of(transform) *
                             (2 * signals_in(transform) + 3));
}

}  // namespace twinkern::fft
