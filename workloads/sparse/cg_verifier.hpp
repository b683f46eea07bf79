#pragma once

#include <memory>

#include "core/verify/verification.hpp"
#include "workloads/sparse/reference.hpp"

namespace twinkern::sparse {

/// A System is A x = b, to be solved starting from x = 0.
struct System {
  std::shared_ptr<const Matrix> matrix;
  Precision precision = Precision::f64;
  std::int64_t iterations = 0;  ///< This is the exact count, or the most if there is a tolerance.
  double tolerance = 0;
  Vector b{};
  Vector scaling{};   ///< This is the Jacobi preconditioner, or empty for none.
  double limit = -1;  ///< A solver stops once r . r is at most this, so -1 never stops it.
};

/// Throws Unsupported for a matrix that is not symmetric, or whose diagonal is not positive.
System make_system(const Setup& setup);

struct Solution {
  Vector x;
  Vector r;  ///< This is the residual as the solver updated it, not recomputed from x.
  std::int64_t iterations = 0;
};

/// Two correct solvers diverge on an ill-conditioned matrix, so their last iterates cannot be
/// compared. docs/reference/sparse-workloads.md says what is verified instead.
class Verifier {
 public:
  /// Throws Unsupported if the matrix turns out not to be positive definite.
  explicit Verifier(const System& system);

  /// Returns the number of iterations after which rounding has still changed x only a little.
  [[nodiscard]] std::int64_t early_iterations() const { return early_iterations_; }
  /// `early_x` is x after `early_iterations()`. Each error is reported in units of its tolerance.
  [[nodiscard]] Verification verify(const Vector& early_x, const Solution& last,
                                    double& true_residual) const;

 private:
  void find_early_iterate();

  const System& system_;
  std::int64_t early_iterations_ = 0;
  Vector early_x_;
  double early_tolerance_ = 0;
  std::vector<double> energies_;  ///< Element k is x . A x / 2 - b . x after k iterations.
  double largest_residual_ = 0;
};

}  // namespace twinkern::sparse
