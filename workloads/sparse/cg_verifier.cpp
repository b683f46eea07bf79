#include "workloads/sparse/cg_verifier.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/util/random.hpp"
#include "workloads/matrix/csr.hpp"
#include "workloads/reals.hpp"
#include "workloads/sparse/matrix_stats.hpp"

namespace twinkern::sparse {
namespace {

constexpr std::int64_t most_early_iterations = 12;
/// Iterates are compared only while rounding has moved them by at most this many epsilons.
constexpr double early_epsilons = 1000;
/// Several noisy runs are needed: errors grow along one direction, which one run may nearly miss.
constexpr std::uint64_t noisy_runs = 6;
constexpr double early_margin = 32;
/// A solver must match the reference's progress in only this share of its iterations, because
/// rounding delays convergence by more in one run than in another.
constexpr double share_of_progress = 0.75;

double largest_of(const Vector& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

WorstError compare(const Vector& values, const Vector& expected) {
  WorstError worst;
  for (std::size_t i = 0; i < values.size(); ++i) worst.add(values[i], expected[i], i);
  return worst;
}

/// Iteration runs CG in f64, and adds random errors of the relative size `noise` to every result.
class Iteration {
 public:
  Iteration(const System& system, double noise, std::uint64_t stream = 0)
      : x(system.b.size()),
        system_(system),
        noise_(noise),
        stream_(stream),
        r_(system.b),
        z_(r_),
        p_(x) {
    update_direction();
  }

  /// Returns false, without a step, once the residual is far below what the precision can show.
  bool step() {
    if (rr < std::pow(epsilon_in(system_.precision), 4) * first_rr_) return false;
    multiply(*system_.matrix, system_.precision, p_, product_);
    ++count_;
    Vector& q = product_.y;
    for_each([&](std::size_t i) { q[i] += error(0, i) * product_.scale[i]; });
    const double pq = inner(p_, q) * (1 + 4 * error(1, 0));
    if (!(pq > 0)) {
      throw Unsupported(
          fmt::format("the matrix is not positive definite in {}: iteration {} meets a direction p "
                      "with p . A p = {:.3g}",
                      name_of(system_.precision), count_, pq));
    }
    if (!(rounded(system_.precision, pq) < INFINITY))
      throw Unsupported("the matrix's values are too large for CG in " +
                        name_of(system_.precision));
    const double alpha = rz_ / pq;
    energy -= alpha * rz_ / 2;
    for_each([&](std::size_t i) {
      x[i] = (x[i] + alpha * p_[i]) * (1 + error(2, i));
      r_[i] = (r_[i] - alpha * q[i]) * (1 + error(3, i));
    });
    update_direction();
    return true;
  }

  Vector x;
  double rr = 0;
  double energy = 0;

 private:
  template <class Work>
  void for_each(const Work& work) const {
#pragma omp parallel for schedule(static) if (x.size() > (1U << 18U))
    for (std::size_t i = 0; i < x.size(); ++i) work(i);
  }

  [[nodiscard]] double error(std::uint64_t kind, std::uint64_t i) const {
    return noise_ * random_real((stream_ << 32U) + 8 * count_ + kind, i);
  }

  void update_direction() {
    const Vector& d = system_.scaling;
    if (!d.empty()) for_each([&](std::size_t i) { z_[i] = d[i] * r_[i]; });
    const Vector& z = d.empty() ? r_ : z_;
    rr = inner(r_, r_);
    const double rz = (d.empty() ? rr : inner(r_, z)) * (1 + 4 * error(4, 0));
    const double beta = count_ == 0 ? 0 : rz / rz_;
    if (count_ == 0) first_rr_ = rr;
    rz_ = rz;
    for_each([&](std::size_t i) { p_[i] = (z[i] + beta * p_[i]) * (1 + error(5, i)); });
  }

  const System& system_;
  double noise_;
  std::uint64_t stream_;
  Vector r_;
  Vector z_;
  Vector p_;
  Product product_;
  double rz_ = 0;
  double first_rr_ = 0;
  std::uint64_t count_ = 0;
};

Vector diagonal_of(const Matrix& matrix, Precision precision) {
  Vector diagonal(matrix.rows);
  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    if (const double* entry = find_entry(matrix, row, row))
      diagonal[row] = rounded(precision, *entry);
    if (!(diagonal[row] > 0))
      throw Unsupported(
          fmt::format("the matrix is not positive definite: its diagonal has {:g} in row {}",
                      diagonal[row], row + 1));
  }
  return diagonal;
}

}  // namespace

System make_system(const Setup& setup) {
  System system{shared_matrix(setup.words.at("matrix")), setup.precision};
  system.tolerance = std::strtod(setup.words.at("tolerance").c_str(), nullptr);
  system.iterations = setup.numbers.at(system.tolerance > 0 ? "limit" : "iterations");
  if (!is_symmetric(*system.matrix))
    throw Unsupported("the matrix is not symmetric, which CG needs");
  Vector diagonal = diagonal_of(*system.matrix, setup.precision);
  for (double& value : diagonal) value = rounded(setup.precision, 1 / value);
  if (setup.numbers.at("jacobi") != 0) system.scaling = std::move(diagonal);
  system.b = random_vector(system.matrix->rows, setup.precision, setup.seed);
  if (system.tolerance > 0)
    system.limit = system.tolerance * system.tolerance * inner(system.b, system.b);
  return system;
}

Verifier::Verifier(const System& system) : system_(system), energies_{0} {
  find_early_iterate();
  Iteration noisy(system, epsilon_in(system.precision));
  largest_residual_ = std::sqrt(noisy.rr);
  for (std::int64_t done = 1; done <= system.iterations && noisy.rr > system.limit && noisy.step();
       ++done) {
    energies_.push_back(noisy.energy);
    largest_residual_ = std::max(largest_residual_, std::sqrt(noisy.rr));
  }
}

void Verifier::find_early_iterate() {
  const double epsilon = epsilon_in(system_.precision);
  Iteration plain(system_, 0);
  std::vector<Iteration> noisy;
  noisy.reserve(noisy_runs);
  while (noisy.size() < noisy_runs) noisy.emplace_back(system_, epsilon, noisy.size());
  double deviation = 4 * epsilon;
  for (std::int64_t done = 1;
       done <= std::min(system_.iterations, most_early_iterations) && plain.step(); ++done) {
    const double size = largest_of(plain.x);
    for (Iteration& each : noisy) {
      each.step();
      deviation = std::max(deviation, compare(each.x, plain.x).error / size);
    }
    if (done > 1 && deviation > early_epsilons * epsilon) return;
    early_iterations_ = done;
    early_x_ = plain.x;
    early_tolerance_ = early_margin * deviation * size;
    // Near the tolerance, one solver may stop where another goes on.
    if (plain.rr <= 4 * system_.limit) return;
  }
}

Verification Verifier::verify(const Vector& early_x, const Solution& last,
                              double& true_residual) const {
  const double epsilon = epsilon_in(system_.precision);
  const auto iterations = static_cast<double>(last.iterations);
  Product product;
  multiply(*system_.matrix, system_.precision, last.x, product);
  Vector residual = system_.b;
  Vector gap = last.r;
  double spread = 0;
  for (std::size_t i = 0; i < gap.size(); ++i) {
    residual[i] -= product.y[i];
    gap[i] -= residual[i];
    spread += std::abs(last.x[i]) * product.scale[i];
  }
  const double b_size = std::sqrt(inner(system_.b, system_.b));
  true_residual = std::sqrt(inner(residual, residual)) / b_size;

  Verification verification{
      0, 1,
      fmt::format("x after {} iteration{}, then the last residual and progress, as shares "
                  "of their tolerances",
                  early_iterations_, early_iterations_ == 1 ? "" : "s")};
  verification.unit = "relative";
  const auto weigh = [&](double error, double tolerance, const std::string& what) {
    if (!verification.passed() || error / tolerance <= verification.error) return;
    verification.error = error / tolerance;
    verification.worst = what;
  };
  const WorstError early = compare(early_x, early_x_);
  weigh(early.error, early_tolerance_,
        fmt::format("after {} iterations x[{}] is {}, and the reference {}", early_iterations_,
                    early.index, early.value, early.expected));

  const double drift = std::sqrt(inner(gap, gap));
  weigh(drift,
        epsilon * (iterations + 2) *
            (std::sqrt(inner(product.scale, product.scale)) + largest_residual_),
        fmt::format("the solver's residual is {:.3g} of b away from the true one", drift / b_size));

  const double energy = inner(last.x, product.y) / 2 - inner(system_.b, last.x);
  const auto due = static_cast<std::size_t>(std::ceil(
      share_of_progress * std::min(iterations, static_cast<double>(energies_.size() - 1))));
  const double wanted = energies_.at(due);
  weigh(energy <= wanted ? 0 : energy - wanted,
        epsilon * (iterations + 16) * spread + early_margin * epsilon * std::abs(wanted),
        fmt::format(
            "{} iterations bring x . A x / 2 - b . x down to {}, and {} of the reference to {}",
            last.iterations, energy, due, wanted));

  if (last.iterations < system_.iterations) {
    const double kept = std::sqrt(inner(last.r, last.r)) / b_size;
    // A solver may also stop early because r . r underflows.
    const double least = std::max(system_.tolerance, epsilon * epsilon);
    weigh(
        kept <= least ? 0 : kept - least, early_margin * epsilon * least,
        fmt::format("it stops after {} iterations at a residual of {:.3g}", last.iterations, kept));
  }
  return verification;
}

}  // namespace twinkern::sparse
