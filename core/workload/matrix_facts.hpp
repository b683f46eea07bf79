#pragma once

#include <cstdint>
#include <string>

namespace twinkern {

/// The facts are of the matrix as it is used: mirrored, with duplicates added up and explicit zeros
/// kept.
struct MatrixFacts {
  std::string name;
  std::string source;  ///< The source is the file's path, or the generator.
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  bool symmetric = false;
  std::int64_t max_row_entries = 0;
  double sum = 0;
  double frobenius = 0;
};

template <class Io>
void fields(Io& io, MatrixFacts& v) {
  io("name", v.name);
  io("source", v.source);
  io("rows", v.rows);
  io("cols", v.cols);
  io("entries", v.entries);
  io("symmetric", v.symmetric);
  io("max_row_entries", v.max_row_entries);
  io("sum", v.sum);
  io("frobenius", v.frobenius);
}

}  // namespace twinkern
