#include <fmt/core.h>

#include <limits>

#include "core/util/random.hpp"
#include "workloads/ieee/probes.hpp"
#include "workloads/reals.hpp"

namespace twinkern::ieee {
namespace {

constexpr std::array<const char*, functions> names{"divide", "sqrt", "reciprocal",
                                                   "rsqrt",  "log2", "exp2"};
constexpr std::size_t logarithm = 4;

template <class Wide>
Wide exact_value(std::size_t function, Wide x, Wide y) {
  switch (function) {
    case 0:
      return x / y;
    case 1:
      return std::sqrt(x);
    case 2:
      return 1 / x;
    case 3:
      return 1 / std::sqrt(x);
    case logarithm:
      return std::log2(x);
    default:
      return std::exp2(y);
  }
}

std::string format_ulps(double ulps) { return fmt::format("{:.{}f}", ulps, ulps < 100 ? 2 : 0); }

}  // namespace

// A quarter of the x values lie in [0.5, 2), where logarithms are hardest. No result is denormal.
template <class T>
Arguments<T>::Arguments(std::size_t count, std::uint64_t seed)
    : inputs(2 * count), exact_(functions * count), spacings_(functions * count) {
#pragma omp parallel for schedule(static) if (count > (1U << 14U))
  for (std::size_t i = 0; i < count; ++i) {
    const auto binade = static_cast<int>(random_bits(seed, 3 * i) % 60);
    inputs[i] = static_cast<T>(std::ldexp(1.5 + random_real(seed, 3 * i + 1) / 2,
                                          i % 4 == 0 ? binade % 2 - 1 : binade - 30));
    const double y = random_real(seed, 3 * i + 2) * (i % 4 == 0 ? 1 : 60);
    inputs[count + i] = static_cast<T>(y == 0 ? 1 : y);
    for (std::size_t at = i; at < exact_.size(); at += count) {
      exact_[at] = exact_value<Wider>(at / count, inputs[i], inputs[count + i]);
      const int exponent = exact_[at] == 0 ? -1 : std::ilogb(exact_[at]);
      spacings_[at] = std::ldexp(std::numeric_limits<T>::epsilon(), exponent);
    }
  }
}

template <class T>
void Arguments<T>::read(const std::vector<T>& results, const std::string& suffix,
                        Findings& findings) const {
  const std::size_t count = inputs.size() / 2;
  for (std::size_t function = 0; function < functions; ++function) {
    const std::string name = fmt::format("{}_ulps_{}{}", width_of<T>, names.at(function), suffix);
    double most = 0;
    double most_far_from_1 = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const T x = inputs[i];
      const T value = results[function * count + i];
      const Wider exact = exact_[function * count + i];
      const double ulps =
          static_cast<double>(std::abs(value - exact)) / spacings_[function * count + i];
      most = std::max(most, ulps);
      if (x < 0.5 || x > 2) most_far_from_1 = std::max(most_far_from_1, ulps);
      // Near x = 1, a fast logarithm guarantees only its absolute error.
      const Wider scale = std::max<Wider>(std::abs(exact), function == logarithm ? 1 : 0);
      add_error(findings.verification, static_cast<double>(std::abs(value - exact) / scale), [&] {
        return fmt::format("{}{} in {} gave {} for x = {} and y = {}", names.at(function), suffix,
                           width_of<T>, value, x, inputs[count + i]);
      });
    }
    findings.observed[name] = format_ulps(most);
    if (function == logarithm && !suffix.empty() && most_far_from_1 > 0)
      findings.observed[name + "_far_from_1"] = format_ulps(most_far_from_1);
  }
}

template class Arguments<float>;
template class Arguments<double>;

}  // namespace twinkern::ieee
