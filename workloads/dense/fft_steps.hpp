#pragma once

#include "core/device/algebra.hpp"

// A transform runs as a chain of launches, each of which reads what the one before wrote.
namespace twinkern::fft {

struct Step {
  std::string kernel;
  std::uint64_t blocks = 0;
  std::uint64_t block = 0;
  std::vector<Argument> sizes;  ///< These arguments follow the input, the output and the roots.
  std::string definition{};  ///< This line of source defines a generated kernel; else it is empty.
};

/// Throws Unsupported for a block that the tuned kernels cannot take.
std::vector<Step> steps_of(const Setup& setup);

/// Returns the kernels' table of roots of unity, with two reals for each root.
const std::vector<double>& root_table();
inline constexpr std::size_t root_table_reals = std::size_t{2} * ((2 << 14) + (1 << 16));

}  // namespace twinkern::fft
