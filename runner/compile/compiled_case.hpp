#pragma once

#include <optional>
#include <string>

#include "core/device/device.hpp"
#include "core/results/results.hpp"

namespace twinkern {

/// How a kernel is launched, and what its runtime says of it.
struct KernelUse {
  std::uint64_t threads = 0;  ///< of a block; 0 where the runtime chooses
  std::uint64_t shared_bytes = 0;
  std::optional<LoadedKernel> loaded{};
};

using KernelUses = std::map<std::string, KernelUse>;

/// What compiling a case gave.
struct CompiledCase {
  Build build;
  std::optional<Code> ptx;
  bool executed = false;  ///< `ptx` is the code that runs
  std::optional<std::string> no_ptx_reason;
  std::string cubin_architecture;              ///< where the PTX is assembled ahead
  KernelUses kernels;                          ///< of a case that is inspected
  std::map<std::string, std::string> symbols;  ///< of the kernels that have another name in the PTX

  [[nodiscard]] const std::string& symbol_of(const std::string& kernel) const {
    const auto found = symbols.find(kernel);
    return found == symbols.end() ? kernel : found->second;
  }
};

}  // namespace twinkern
