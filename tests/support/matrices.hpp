#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "core/system/files.hpp"
#include "core/util/errors.hpp"
#include "workloads/matrix/file.hpp"

// The matrix tests and the fuzzer share these helpers.
namespace twinkern::test {

/// Reads the bytes as a file, which messages call "m". Throws InputError.
inline Matrix read_bytes(std::string_view bytes, const sparse::Limits& limits = {1U << 26U}) {
  const Descriptor file(memfd_create("matrix", MFD_CLOEXEC));
  if (write(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes))
    throw std::logic_error("cannot write a file in memory");
  const std::string path = fmt::format("/proc/self/fd/{}", file.get());
  try {
    return sparse::read_matrix_file(path, limits);
  } catch (const InputError& error) {
    const std::string message = error.what();
    if (!message.starts_with(path)) throw std::logic_error("no file is named in: " + message);
    throw InputError('m' + message.substr(path.size()));
  }
}

/// Every entry is written exactly, so two matrices are equal where their texts are.
inline std::string as_market(const Matrix& matrix) {
  std::string text = fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n",
                                 matrix.rows, matrix.cols, matrix.values.size());
  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    for (std::int32_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i)
      text += fmt::format("{} {} {}\n", row + 1, matrix.columns[i] + 1, matrix.values[i]);
  }
  return text;
}

/// Tells whether the matrix keeps every invariant of `Matrix`.
inline bool is_well_formed(const Matrix& matrix) {
  const auto& starts = matrix.row_starts;
  if (std::ssize(starts) != matrix.rows + 1L || starts[0] != 0 || !std::ranges::is_sorted(starts) ||
      starts.back() != std::ssize(matrix.columns) || starts.back() != std::ssize(matrix.values))
    return false;
  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    for (std::int32_t i = starts[row]; i < starts[row + 1]; ++i) {
      const std::int32_t before = i == starts[row] ? -1 : matrix.columns[i - 1];
      if (matrix.columns[i] <= before || matrix.columns[i] >= matrix.cols) return false;
    }
  }
  return std::ranges::all_of(matrix.values, [](double value) { return std::isfinite(value); });
}

}  // namespace twinkern::test
