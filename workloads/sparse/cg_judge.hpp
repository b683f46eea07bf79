#pragma once

#include <memory>

#include "core/verify/verification.hpp"
#include "workloads/sparse/reference.hpp"

namespace twinkern::sparse {

/// A x = b, from x = 0.
struct System {
  std::shared_ptr<const Matrix> matrix;
  Precision precision = Precision::f64;
  std::int64_t iterations = 0;  ///< all of them, or with a tolerance the most
  double tolerance = 0;
  Vector b{};
  Vector scaling{};   ///< Jacobi's; empty for none
  double limit = -1;  ///< of r . r, at which to stop; never reached without a tolerance
};

/// Throws Unsupported for a matrix that is not symmetric, or whose diagonal is not positive.
System make_system(const Setup& setup);

struct Solution {
  Vector x;
  Vector r;  ///< as the solver has kept it up
  std::int64_t iterations = 0;
};

/// Two right solvers part ways on an ill-conditioned matrix, so their last iterates cannot be
/// compared. docs/sparse.md says what is checked instead.
class Judge {
 public:
  /// Throws Unsupported where the matrix turns out not to be positive definite.
  explicit Judge(const System& system);

  /// So many iterations are little changed by rounding.
  [[nodiscard]] std::int64_t early_iterations() const { return early_iterations_; }
  /// Each error is in units of its tolerance.
  [[nodiscard]] Verification check(const Vector& early_x, const Solution& last,
                                   double& true_residual) const;

 private:
  void find_early_iterate();

  const System& system_;
  std::int64_t early_iterations_ = 0;
  Vector early_x_;
  double early_tolerance_ = 0;
  std::vector<double> energies_;  ///< x . A x / 2 - b . x after each iteration, from none on
  double largest_residual_ = 0;
};

}  // namespace twinkern::sparse
