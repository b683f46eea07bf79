#pragma once

#include "workloads/matrix/matrix.hpp"

namespace twinkern::sparse {

/// Sorts each row by column, keeping duplicates in order. Returns whether there are duplicates.
bool sort_rows(Matrix& matrix);

/// The rows must be sorted. Throws Refusal if a sum overflows.
void add_up_duplicates(Matrix& matrix);

/// The rows must be sorted. Returns null if the matrix has no such entry.
const double* find_entry(const Matrix& matrix, std::int32_t row, std::int32_t column);

MatrixShape measure(const Matrix& matrix);

}  // namespace twinkern::sparse
