#pragma once

#include <stdexcept>

#include "ptx_tools/analysis/signature.hpp"

// Crossing fits one API's PTX to the other API's runtime with as few changes as possible, so that
// the same code is timed under both. The calls must have no `signature_fault`.
namespace twinkern::ptx {

/// The message of CannotCross says what the other runtime lacks.
struct CannotCross : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Crossed {
  std::string text;                  ///< Every line of the text keeps its number.
  std::vector<std::string> changes;  ///< Each change is described in words.
};

/// Under CUDA a `__local` argument stays a parameter, which takes an offset into the launch's
/// dynamic shared memory. The offset must be a multiple of this alignment.
constexpr std::uint64_t shared_alignment = 128;

Crossed cross_to_cuda(const Module& module, const std::vector<Call>& calls);

/// Fits OpenCL's PTX to CUDA without adding an instruction, so that it assembles as it did. A
/// `__local` argument then takes a whole address in shared memory.
Crossed cross_for_cubin(const Module& module, const std::vector<Call>& calls);

/// A kernel gains a parameter for each argument that is shared memory.
Crossed cross_to_opencl(const Module& module, const std::vector<Call>& calls);

}  // namespace twinkern::ptx
