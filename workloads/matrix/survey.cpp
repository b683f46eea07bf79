#include "workloads/matrix/survey.hpp"

#include <cmath>

#include "workloads/matrix/csr.hpp"

namespace twinkern {
namespace {

MatrixFacts facts_of(const std::string& source) {
  const Matrix matrix = load_matrix(source);
  const MatrixShape shape = sparse::measure(matrix);
  // A long double's exponent holds the square of any double. `lost` is Neumaier's compensation.
  long double sum = 0;
  long double lost = 0;
  long double squares = 0;
  for (const long double value : matrix.values) {
    const long double next = sum + value;
    lost += std::abs(sum) >= std::abs(value) ? (sum - next) + value : (value - next) + sum;
    sum = next;
    squares += value * value;
  }
  return {.name = matrix_title(source),
          .source = source,
          .rows = shape.rows,
          .cols = shape.cols,
          .entries = shape.entries,
          .symmetric = is_symmetric(matrix),
          .max_row_entries = shape.max_row_entries,
          .sum = static_cast<double>(sum + lost),
          .frobenius = static_cast<double>(std::sqrt(squares))};
}

}  // namespace

std::vector<MatrixFacts> survey_matrices(const Strings& names) {
  std::vector<MatrixFacts> all;
  for (const std::string& name : names)
    for (const std::string& source : matrices_in(name)) all.push_back(facts_of(source));
  return all;
}

}  // namespace twinkern
