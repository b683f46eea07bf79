#pragma once

#include "workloads/matrix/matrix.hpp"

namespace twinkern::sparse {

/// Sorts each row by column, and keeps duplicates in their order. Gives whether there are any.
bool sort_rows(Matrix& matrix);

/// Of sorted rows. Throws Refusal where a sum overflows.
void add_up_duplicates(Matrix& matrix);

/// In sorted rows; null where there is none.
const double* find_entry(const Matrix& matrix, std::int32_t row, std::int32_t column);

MatrixShape measure(const Matrix& matrix);

}  // namespace twinkern::sparse
