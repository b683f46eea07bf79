#pragma once

#include <stdexcept>

#include "ptx_tools/analysis/signature.hpp"

// Fits one API's PTX to the other's runtime, with as few changes as will do: the point is to time
// the same code under both. The calls must have no `signature_fault`.
namespace twinkern::ptx {

/// Its message says what the other runtime lacks.
struct CannotCross : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Crossed {
  std::string text;                  ///< every line keeps its number
  std::vector<std::string> changes;  ///< in words
};

/// A `__local` argument stays a parameter, which now takes an offset into the launch's dynamic
/// shared memory. The offset must be a multiple of this.
constexpr std::uint64_t shared_alignment = 128;

Crossed cross_to_cuda(const Module& module, const std::vector<Call>& calls);

/// A kernel gains a parameter for each argument that is shared memory.
Crossed cross_to_opencl(const Module& module, const std::vector<Call>& calls);

}  // namespace twinkern::ptx
