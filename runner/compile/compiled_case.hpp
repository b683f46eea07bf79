#pragma once

#include <optional>
#include <string>

#include "core/device/device.hpp"
#include "core/results/results.hpp"

namespace twinkern {

struct KernelUse {
  /// A block has this many threads. The count is 0 where the runtime chooses it.
  std::uint64_t threads = 0;
  std::uint64_t shared_bytes = 0;
  std::optional<LoadedKernel> loaded{};
  Dim3 block{};  ///< The block is `own_blocks` unless all the kernel's launches have the same one.
  /// The list has the most bytes that any launch gives each `__local` argument.
  std::vector<std::uint64_t> local_bytes{};
};

using KernelUses = std::map<std::string, KernelUse>;

struct CompiledCase {
  Build build;
  std::optional<Code> ptx;
  /// The flag is true where `ptx` is the code that runs, rather than code that is only shown.
  bool executed = false;
  std::optional<std::string> no_ptx_reason;
  /// The architecture is empty unless the PTX is assembled to a cubin before it is loaded.
  std::string cubin_architecture;
  KernelUses kernels;  ///< The kernels are listed for a case that is inspected, or on a GPU.
  /// A kernel that has no entry in this map has its own name for a symbol in the PTX.
  std::map<std::string, std::string> symbols;
  /// The cubin is the machine code that ran, and is empty where the driver does not give it out.
  std::string cubin{};
  /// In a cubin of OpenCL's that CUDA loads, the static shared memory of each kernel ends at this
  /// address, and its `__local` arguments follow.
  std::map<std::string, std::uint64_t> shared_ends{};

  [[nodiscard]] const std::string& symbol_of(const std::string& kernel) const {
    const auto found = symbols.find(kernel);
    return found == symbols.end() ? kernel : found->second;
  }
};

}  // namespace twinkern
