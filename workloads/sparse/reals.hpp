#pragma once

#include <algorithm>
#include <limits>

#include "core/workload.hpp"

// Buffers of reals whose width is known only at run time.
namespace twinkern::sparse {

inline double epsilon_in(Precision precision) {
  return precision == Precision::f32 ? std::numeric_limits<float>::epsilon()
                                     : std::numeric_limits<double>::epsilon();
}

inline double rounded(Precision precision, double value) {
  return precision == Precision::f32 ? static_cast<float>(value) : value;
}

inline Scalar real_scalar(Precision precision, double value) {
  return precision == Precision::f32 ? scalar(static_cast<float>(value)) : scalar(value);
}

/// Fills the buffer with `value_at(i)`, a piece at a time, from several threads.
template <class T, class ValueAt>
void fill_with(Buffer& buffer, const ValueAt& value_at) {
  const std::size_t count = buffer.bytes() / sizeof(T);
  std::vector<T> piece;
  for (std::size_t first = 0; first < count; first += piece.size()) {
    piece.resize(std::min<std::size_t>(count - first, 1U << 22U));
#pragma omp parallel for schedule(static) if (piece.size() > (1U << 18U))
    for (std::size_t i = 0; i < piece.size(); ++i) piece[i] = static_cast<T>(value_at(first + i));
    buffer.write(piece, first);
  }
}

template <class ValueAt>
void fill_reals(Buffer& buffer, Precision precision, const ValueAt& value_at) {
  precision == Precision::f32 ? fill_with<float>(buffer, value_at)
                              : fill_with<double>(buffer, value_at);
}

inline std::vector<double> read_reals(Buffer& buffer, Precision precision) {
  if (precision == Precision::f64) return buffer.read<double>(buffer.bytes() / sizeof(double));
  const std::vector<float> singles = buffer.read<float>(buffer.bytes() / sizeof(float));
  return {singles.begin(), singles.end()};
}

/// The buffer's bytes for so many reals.
inline double real_bytes(const Setup& setup, double count) {
  return count * static_cast<double>(bytes_of(setup.precision));
}

inline std::uint64_t blocks_over(std::uint64_t count, std::uint64_t each) {
  return (count + each - 1) / each;
}

inline bool is_tuned(const Setup& setup) { return setup.variant == "tuned"; }
inline bool is_library(const Setup& setup) {
  return setup.variant != "matched" && !is_tuned(setup);
}

/// With the defines that all three workloads' kernels read.
inline Program program_of(const std::string& name, const Setup& setup) {
  Program program = embedded_program(name);
  program.defines = {{"TK_REAL", c_type_of(setup.precision)},
                     {"TK_BLOCK", std::to_string(setup.block[0])},
                     {"TK_TUNED", is_tuned(setup) ? "1" : "0"}};
  return program;
}

}  // namespace twinkern::sparse
