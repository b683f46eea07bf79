#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/workload/workload.hpp"

// These helpers fill and compare buffers of reals whose precision is known only at run time.
namespace twinkern {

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

inline constexpr std::size_t piece_values = 1U << 22U;

/// Fills the buffer with `value_at(i)`, a piece at a time, from several threads.
template <class T, class ValueAt>
void fill_with(Buffer& buffer, const ValueAt& value_at) {
  const std::size_t count = buffer.bytes() / sizeof(T);
  std::vector<T> piece;
  for (std::size_t first = 0; first < count; first += piece.size()) {
    piece.resize(std::min(count - first, piece_values));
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

/// Returns the largest |value - expected_at(i)| in the buffer, which is read a piece at a time.
template <class T, class ExpectedAt>
WorstError worst_in(Buffer& buffer, const ExpectedAt& expected_at) {
  const std::size_t count = buffer.bytes() / sizeof(T);
  WorstError worst;
  for (std::size_t first = 0; first < count; first += piece_values) {
    const std::vector<T> piece = buffer.read<T>(std::min(count - first, piece_values), first);
#pragma omp parallel if (piece.size() > (1U << 18U))
    {
      WorstError own;
#pragma omp for schedule(static) nowait
      for (std::size_t i = 0; i < piece.size(); ++i)
        own.add(piece[i], expected_at(first + i), first + i);
#pragma omp critical
      worst.add(own.value, own.expected, own.index);
    }
  }
  return worst;
}

template <class ExpectedAt>
WorstError worst_real(Buffer& buffer, Precision precision, const ExpectedAt& expected_at) {
  return precision == Precision::f32 ? worst_in<float>(buffer, expected_at)
                                     : worst_in<double>(buffer, expected_at);
}

/// Records the error and the text of `describe()` if the error is the largest so far. A NaN counts
/// as larger than any number.
template <class Describe>
void add_error(Verification& verification, double error, const Describe& describe) {
  if (error <= verification.error || std::isnan(verification.error)) return;
  verification.error = error;
  verification.worst = describe();
}

/// The error and the tolerance are in units of `scale`.
inline Verification verification_of(const WorstError& worst, std::string scope,
                                    double tolerance = 0, double scale = 1) {
  Verification verification{worst.error / scale, tolerance, std::move(scope)};
  verification.unit = scale == 1 ? "absolute" : "relative";
  if (worst.error != 0) {
    verification.worst = fmt::format("value {} is {}, and the reference {}", worst.index,
                                     worst.value, worst.expected);
  }
  return verification;
}

inline std::vector<double> read_reals(Buffer& buffer, Precision precision) {
  if (precision == Precision::f64) return buffer.read<double>(buffer.bytes() / sizeof(double));
  const std::vector<float> singles = buffer.read<float>(buffer.bytes() / sizeof(float));
  return {singles.begin(), singles.end()};
}

inline double real_bytes(const Setup& setup, double count) {
  return count * static_cast<double>(bytes_of(setup.precision));
}

inline std::uint64_t blocks_over(std::uint64_t count, std::uint64_t each) {
  return (count + each - 1) / each;
}

/// Returns the most registers that a thread can have while its block fits a multiprocessor. Each
/// quarter of one has 16,384, which are allotted in eights for each lane of a warp.
inline int most_registers(const Dim3& block) {
  const std::uint64_t warps_of_a_quarter = blocks_over(block[0] * block[1] * block[2], 128);
  return static_cast<int>(std::min<std::uint64_t>(255, 64 / warps_of_a_quarter * 8));
}

inline bool is_tuned(const Setup& setup) { return setup.variant == "tuned"; }

/// Returns the embedded program of this name, with TK_REAL, TK_BLOCK and TK_TUNED defined.
inline Program program_of(const std::string& name, const Setup& setup) {
  Program program = embedded_program(name);
  program.defines = {{"TK_REAL", c_type_of(setup.precision)},
                     {"TK_BLOCK", std::to_string(setup.block[0])},
                     {"TK_TUNED", is_tuned(setup) ? "1" : "0"}};
  return program;
}

/// This test holds only for a workload whose variants are matched, tuned and library baselines.
inline bool is_library(const Setup& setup) {
  return setup.variant != "matched" && !is_tuned(setup);
}

}  // namespace twinkern
