#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/util/text.hpp"

namespace twinkern {

/// CSR, columns sorted within each row, duplicates added up, explicit zeros kept. Counts past
/// 2^31 - 1 are refused.
struct Matrix {
  std::int32_t rows, cols;
  std::vector<std::int32_t> row_starts, columns;
  std::vector<double> values;
};

/// What planning needs.
struct MatrixShape {
  std::int64_t rows, cols, entries, max_row_entries;
};

/// A file, or laplace2d:N, laplace3d:N (N points a side, Dirichlet, 5 and 7 points) or
/// powerlaw:N[:SEED]. Throws InputError.
Matrix load_matrix(const std::string& name);

/// Remembered for the life of the process. A generator's matrix is not made for it.
MatrixShape shape_of(const std::string& name);

/// Exactly, in values. Only a square matrix can be.
bool is_symmetric(const Matrix& matrix);

/// A folder gives its matrix files, sorted by name; anything else gives itself.
Strings matrices_in(const std::string& name);

/// For ids and tables: "bcsstk18" for any/path/bcsstk18.mtx.gz or .tar.gz; a generator's own name.
std::string matrix_title(const std::string& name);

}  // namespace twinkern
