#pragma once

#include "core/workload/case_spec.hpp"
#include "workloads/matrix/matrix.hpp"

// Plain arithmetic on the host, on the matrix as a precision holds it.
namespace twinkern::sparse {

using Vector = std::vector<double>;

struct Product {
  Vector y{};      ///< A x
  Vector scale{};  ///< |A| |x|, to which each row's rounding error is proportional
};
void multiply(const Matrix& matrix, Precision precision, const Vector& x, Product& product);

double inner(const Vector& a, const Vector& b);

/// From -1 to 1, exact in the precision, and none of them near 0, so that every entry counts.
Vector random_vector(std::size_t size, Precision precision, std::uint64_t seed);

}  // namespace twinkern::sparse
