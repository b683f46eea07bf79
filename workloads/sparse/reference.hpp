#pragma once

#include "core/workload/case_spec.hpp"
#include "workloads/matrix/matrix.hpp"

// These host functions are the reference. They round a matrix's values to the case's precision.
namespace twinkern::sparse {

using Vector = std::vector<double>;

struct Product {
  Vector y{};      ///< This is A x.
  Vector scale{};  ///< This is |A| |x|, to which each row's rounding error is proportional.
};
void multiply(const Matrix& matrix, Precision precision, const Vector& x, Product& product);

double inner(const Vector& a, const Vector& b);

/// The values lie from -1 to 1, exact in the precision. None is near 0, so every entry matters.
Vector random_vector(std::size_t size, Precision precision, std::uint64_t seed);

}  // namespace twinkern::sparse
