#include "workloads/dense/gemm_reference.hpp"

#include <fmt/core.h>

#include <limits>

#include "core/util/errors.hpp"
#include "workloads/real_parameter.hpp"
#include "workloads/reals.hpp"
#include "workloads/sample.hpp"

namespace twinkern::gemm {
namespace {

constexpr double most_terms = 1 << 28;
constexpr std::size_t least_sampled = 96;

float factor_of(const Setup& setup, const std::string& name) {
  return static_cast<float>(real_parameter(setup, name));
}

std::vector<float> random_matrix(std::size_t count, std::uint64_t seed, int spread) {
  std::vector<float> values(count);
#pragma omp parallel for schedule(static) if (count > (1U << 18U))
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = static_cast<float>(random_real(seed, i));
    if (spread > 0)
      values[i] = std::ldexp(values[i],
                             static_cast<int>(random_bits(~seed, i) % (2 * spread + 1)) - spread);
  }
  return values;
}

double square(double value) { return value * value; }

}  // namespace

Gemm product_of(const Setup& setup) {
  const auto side = [&](const char* name) {
    return static_cast<std::int32_t>(
        setup.numbers.at(setup.numbers.contains(name) ? name : "size"));
  };
  return {side("m"), side("n"), side("k"), factor_of(setup, "alpha"), factor_of(setup, "beta")};
}

Reference::Reference(const Setup& setup) : product(product_of(setup)) {
  const std::size_t m = product.m;
  const std::size_t n = product.n;
  const int spread =
      setup.numbers.contains("spread") ? static_cast<int>(setup.numbers.at("spread")) : 0;
  a = random_matrix(m * product.k, random_bits(setup.seed, 0), spread);
  b = random_matrix(n * product.k, random_bits(setup.seed, 1), spread);
  c = product.beta == 0 ? std::vector(m * n, std::numeric_limits<float>::quiet_NaN())
                        : random_matrix(m * n, random_bits(setup.seed, 2), spread);
  compute_elements(random_bits(setup.seed, 3));
  if (elements_.size() < c.size()) compute_rows(random_bits(setup.seed, 4));
}

void Reference::compute_elements(std::uint64_t seed) {
  const std::size_t m = product.m;
  const std::size_t k = product.k;
  const bool is_small = static_cast<double>(c.size()) * product.k <= most_terms;
  const auto sampled =
      std::max(least_sampled, static_cast<std::size_t>(std::sqrt(most_terms / product.k)));
  rows_ = sample_of(m, is_small ? m : sampled, seed);
  columns_ = sample_of(product.n, is_small ? product.n : sampled, seed + 1);
  elements_.resize(rows_.size() * columns_.size());
#pragma omp parallel for schedule(static) if (elements_.size() * k > (1U << 20U))
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    const std::size_t j = columns_[column];
    const std::span<Sum> sums = std::span(elements_).subspan(column * rows_.size(), rows_.size());
    for (std::size_t p = 0; p < k; ++p) {
      const double factor = double{product.alpha} * b[j * k + p];
      for (std::size_t row = 0; row < sums.size(); ++row) {
        const double term = factor * a[p * m + rows_[row]];
        sums[row] = {sums[row].value + term, sums[row].squares + square(term)};
      }
    }
    for (std::size_t row = 0; row < sums.size() && product.beta != 0; ++row) {
      const double term = double{product.beta} * c[j * m + rows_[row]];
      sums[row] = {sums[row].value + term, sums[row].squares + square(term)};
    }
  }
}

// The row sums follow Freivalds's algorithm: for a vector s of random signs, A (B s) takes no more
// work than reading the matrices.
void Reference::compute_rows(std::uint64_t seed) {
  const std::size_t m = product.m;
  const std::size_t k = product.k;
  std::vector<Sum> of_b(k);
  row_sums_.resize(m);
  const auto add = [](std::vector<Sum>& sums, const float* values, const Sum& factor) {
    for (Sum& sum : sums) {
      sum.value += factor.value * *values;
      sum.squares += factor.squares * square(*values++);
    }
  };
  for (std::size_t j = 0; j < static_cast<std::size_t>(product.n); ++j) {
    const double sign = signs_.emplace_back(random_real(seed, j) < 0 ? -1 : 1);
    add(of_b, &b[j * k], {sign * product.alpha, square(product.alpha)});
    if (product.beta != 0) add(row_sums_, &c[j * m], {sign * product.beta, square(product.beta)});
  }
  for (std::size_t p = 0; p < k; ++p) add(row_sums_, &a[p * m], of_b[p]);
}

Verification Reference::verify(const std::vector<float>& result) const {
  const std::size_t m = product.m;
  // Roundings add up as a random walk. Each is at most half an epsilon of a partial sum.
  Verification verification{
      0, 8 * std::numeric_limits<float>::epsilon() * std::sqrt(product.k + 1.0),
      row_sums_.empty() ? "every element"
                        : "sampled elements with the edges, and a signed sum of every row"};
  verification.unit = "relative";
  const auto error_of = [](double value, const Sum& expected) {
    return value == expected.value ? 0
                                   : std::abs(value - expected.value) / std::sqrt(expected.squares);
  };
  for (std::size_t at = 0; at < elements_.size(); ++at) {
    const std::size_t i = rows_[at % rows_.size()];
    const std::size_t j = columns_[at / rows_.size()];
    add_error(verification, error_of(result[j * m + i], elements_[at]), [&] {
      return fmt::format("C({}, {}) is {}, and the reference {}", i, j, result[j * m + i],
                         elements_[at].value);
    });
  }
  std::vector<double> sums(row_sums_.size());
  for (std::size_t j = 0; j < signs_.size(); ++j) {
    for (std::size_t i = 0; i < m; ++i) sums[i] += signs_[j] * result[j * m + i];
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    add_error(verification, error_of(sums[i], row_sums_[i]), [&] {
      return fmt::format("the signed sum of row {} is {}, and the reference {}", i, sums[i],
                         row_sums_[i].value);
    });
  }
  return verification;
}

}  // namespace twinkern::gemm
