#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/util/text.hpp"

namespace twinkern {

/// A Matrix is stored as CSR. Columns are sorted within each row, duplicates are added up, and
/// explicit zeros are kept. No count may exceed 2^31 - 1.
struct Matrix {
  std::int32_t rows, cols;
  std::vector<std::int32_t> row_starts, columns;
  std::vector<double> values;
};

/// A MatrixShape is all that planning a case needs to know of a matrix.
struct MatrixShape {
  std::int64_t rows, cols, entries, max_row_entries;
};

/// Reads a file, or generates laplace2d:N, laplace3d:N or powerlaw:N[:SEED]. The Laplacians have N
/// points a side, Dirichlet boundaries, and stencils of 5 and 7 points. Throws InputError.
Matrix load_matrix(const std::string& name);

/// Returns the matrix's shape, which is cached for the life of the process. A generator's shape is
/// known without making its matrix.
MatrixShape shape_of(const std::string& name);

/// Returns whether the matrix is square and exactly equals its transpose.
bool is_symmetric(const Matrix& matrix);

/// Returns a folder's matrix files, sorted by name. Any other name is returned as the only item.
Strings matrices_in(const std::string& name);

/// Returns the name for ids and tables, such as "bcsstk18" for any/path/bcsstk18.mtx.gz. A
/// generator keeps its own name.
std::string matrix_title(const std::string& name);

}  // namespace twinkern
