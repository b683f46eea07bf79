#include "emulator/instructions/matrix/tensor_core.hpp"

#include <algorithm>
#include <cmath>

#include "emulator/instructions/lanewise.hpp"
#include "emulator/instructions/real_formats.hpp"

namespace twinkern::emulator {
namespace {

constexpr int aligned_fraction_bits = 25;
/// A zero takes no part in the choice of the greatest exponent.
constexpr int exponent_of_zero = -1000;
/// The loops over so many neighbouring sums are vectorised.
constexpr std::size_t sums_at_once = 8;
template <class T>
using PerSum = std::array<T, sums_at_once>;

int least_exponent_of(Type type) { return type == Type::f16 ? -14 : -126; }

float float_power_of_two(int exponent) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(exponent + 127) << 23U);
}

/// Each element is half its `digits` times two to its exponent. The digits of a normal number
/// therefore lie in [2, 4), and their scale is itself always a normal float.
struct SplitMatrix {
  RealMatrix digits;
  std::array<int, max_real_elements> exponents;
  bool is_finite = true;

  /// An element that is not finite gets the digits of zero.
  SplitMatrix(const RealMatrix& values, std::size_t count, Type type) {
    const int least_exponent = least_exponent_of(type);
    int specials = 0;
#pragma omp simd reduction(| : specials)
    for (std::size_t k = 0; k < count; ++k) {
      const auto bits = std::bit_cast<std::uint32_t>(values[k]);
      const int field = static_cast<int>((bits >> 23U) & 255U);
      const int special = field == 255 ? -1 : 0;
      const int exponent = std::max((field & ~special) - 127, least_exponent);
      digits[k] = std::bit_cast<float>(bits & ~special) * float_power_of_two(1 - exponent);
      exponents[k] = bits << 1U == 0 ? exponent_of_zero : exponent;
      specials |= special;
    }
    is_finite = specials == 0;
  }
};

/// Gives a term in units of the last aligned bit, where `digits` are four times its significand.
int aligned_term(float digits, int exponent, int greatest) {
  const int shift = std::max(exponent - greatest, -2 * aligned_fraction_bits);
  return static_cast<int>(digits * float_power_of_two(shift + aligned_fraction_bits - 2));
}

/// Gives the exact sums of the aligned terms, for neighbours in a row.
PerSum<double> aligned_sums(const TensorCore& core, const SplitMatrix& a, const SplitMatrix& b,
                            const SplitMatrix& c, std::uint32_t block, std::size_t first) {
  const std::size_t row = first / core.n * core.k;
  const std::size_t column = first % core.n;
  PerSum<int> greatest;
  // Terms are never aligned further than this below the least normal number of the sum's type.
  constexpr int reach = 7;
  const int least = least_exponent_of(core.sum) - reach;
  for (std::size_t j = 0; j < sums_at_once; ++j)
    greatest[j] = std::max(c.exponents[first + j], least);
  for_each_lane(block, [&](std::size_t k) {
    const int* exponents = &b.exponents[k * core.n + column];
#pragma omp simd
    for (std::size_t j = 0; j < sums_at_once; ++j) {
      const int exponent = a.exponents[row + k] + exponents[j];
      greatest[j] = exponent > greatest[j] ? exponent : greatest[j];
    }
  });
  // Each product is less than 2^27 units, so 16 of them cannot overflow.
  PerSum<int> products{};
  for_each_lane(block, [&](std::size_t k) {
    const std::size_t at = k * core.n + column;
#pragma omp simd
    for (std::size_t j = 0; j < sums_at_once; ++j) {
      products[j] += aligned_term(a.digits[row + k] * b.digits[at + j],
                                  a.exponents[row + k] + b.exponents[at + j], greatest[j]);
    }
  });
  PerSum<double> sums;
#pragma omp simd
  for (std::size_t j = 0; j < sums_at_once; ++j) {
    const double addend =
        aligned_term(2 * c.digits[first + j], c.exponents[first + j], greatest[j]);
    const std::uint64_t field = greatest[j] - aligned_fraction_bits + 1023;
    sums[j] = (products[j] + addend) * std::bit_cast<double>(field << 52U);
  }
  return sums;
}

float narrowed_sum(double sum, Type type) {
  if (type == Type::f16)
    return static_cast<float>(real_value(type, rounded_bits(type, sum, RoundingMode::nearest)));
  if (std::abs(sum) >= 0x1p128) return std::copysign(INFINITY, sum > 0 ? 1.0F : -1.0F);
  if (std::abs(sum) < 0x1p-126) return static_cast<float>(std::trunc(sum * 0x1p149) * 0x1p-149);
  return static_cast<float>(std::bit_cast<double>(std::bit_cast<std::uint64_t>(sum) >> 29U << 29U));
}

/// No finite terms can overflow a double, so this is infinite or NaN just where the card's sum is.
double ordinary_sum(const TensorCore& core, const RealMatrix& a, const RealMatrix& b, double sum,
                    std::uint32_t block, std::size_t at) {
  for_each_lane(block, [&](std::size_t k) {
    sum += double{a[at / core.n * core.k + k]} * b[k * core.n + at % core.n];
  });
  return sum;
}

void add_blocks(const TensorCore& core, const RealMatrix& a, const RealMatrix& b,
                RealMatrix& sums) {
  const SplitMatrix split_a(a, core.m * core.k, core.factor);
  const SplitMatrix split_b(b, core.k * core.n, core.factor);
  for (const std::uint32_t block : core.blocks) {
    const SplitMatrix split_c(sums, core.m * core.n, core.sum);
    const bool is_finite = split_a.is_finite && split_b.is_finite && split_c.is_finite;
    for (std::size_t first = 0; first < core.m * core.n; first += sums_at_once) {
      const PerSum<double> exact = aligned_sums(core, split_a, split_b, split_c, block, first);
      for (std::size_t j = 0; j < sums_at_once; ++j) {
        float& sum = sums[first + j];
        const double ordinary = is_finite ? 0 : ordinary_sum(core, a, b, sum, block, first + j);
        // Adding zero makes a negative zero positive, as it is on the card.
        sum = std::isfinite(ordinary) ? narrowed_sum(exact[j], core.sum) + 0.0F
                                      : static_cast<float>(ordinary);
      }
    }
  }
}

#if defined(__x86_64__)
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] void add_blocks_with_avx2(
    const TensorCore& core, const RealMatrix& a, const RealMatrix& b, RealMatrix& sums) {
  add_blocks(core, a, b, sums);
}
#endif

}  // namespace

void TensorCore::add_product(const RealMatrix& a, const RealMatrix& b, RealMatrix& sums) const {
#if defined(__x86_64__)
  if (host_has_avx2()) return add_blocks_with_avx2(*this, a, b, sums);
#endif
  add_blocks(*this, a, b, sums);
}

}  // namespace twinkern::emulator
