#pragma once

#include <optional>
#include <string>

#include "core/device.hpp"
#include "core/results.hpp"

namespace twinkern {

/// How a kernel is launched, and what its runtime says of it.
struct KernelUse {
  std::uint64_t threads = 0;  ///< of a block
  std::uint64_t shared_bytes = 0;
  std::optional<LoadedKernel> loaded{};
};

using KernelUses = std::map<std::string, KernelUse>;

/// What compiling a case gave.
struct Built {
  Build build;
  std::optional<Code> ptx;
  bool executed = false;  ///< `ptx` is the code that runs
  std::optional<std::string> no_ptx_reason;
  std::string cubin_architecture;  ///< where the PTX is assembled ahead
  KernelUses kernels;              ///< of a case that is inspected
};

}  // namespace twinkern
