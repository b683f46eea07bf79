#include "workloads/sparse/reference.hpp"

#include <cmath>

#include "core/util/random.hpp"
#include "workloads/reals.hpp"

namespace twinkern::sparse {

void multiply(const Matrix& matrix, Precision precision, const Vector& x, Product& product) {
  product.y.resize(matrix.rows);
  product.scale.resize(matrix.rows);
#pragma omp parallel for schedule(guided, 256) if (matrix.values.size() > (1U << 19U))
  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    long double sum = 0;
    double scale = 0;
    for (std::int32_t k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; ++k) {
      const double term = rounded(precision, matrix.values[k]) * x[matrix.columns[k]];
      sum += term;
      scale += std::abs(term);
    }
    product.y[row] = static_cast<double>(sum);
    product.scale[row] = scale;
  }
}

double inner(const Vector& a, const Vector& b) {
  long double sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum) if (a.size() > (1U << 18U))
  for (std::size_t i = 0; i < a.size(); ++i) sum += static_cast<long double>(a[i]) * b[i];
  return static_cast<double>(sum);
}

Vector random_vector(std::size_t size, Precision precision, std::uint64_t seed) {
  Vector values(size);
  for (std::size_t i = 0; i < size; ++i) {
    const double value = random_real(seed, i);
    values[i] = rounded(precision, 0.75 * value + std::copysign(0.25, value));
  }
  return values;
}

}  // namespace twinkern::sparse
