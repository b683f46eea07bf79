#pragma once

#include <memory>
#include <vector>

#include "core/device/device_info.hpp"
#include "emulator/code/kernel_code.hpp"

namespace twinkern::emulator {

class Monitor;
class BlockRunner;
struct LaunchState;

struct LaunchSettings {
  Dim3 grid{1, 1, 1};
  Dim3 block{1, 1, 1};
  std::uint64_t dynamic_shared_bytes = 0;
  unsigned host_threads = 1;
  Monitor* monitor = nullptr;
  /// A waiting block starts no further ones once the registers and memory of all those under way
  /// would take more of the host's memory than this.
  std::uint64_t max_block_state_bytes = std::uint64_t{2} << 30U;
  /// A launch ends with a fault when its warps have yielded so often, each after about a million
  /// instructions at most. This lets a fuzzer bound a kernel that never ends.
  std::uint64_t max_yields = UINT64_MAX;
};

/// A BoundKernel keeps its warps' registers between launches, so that a small launch allocates
/// nothing. It must not outlive its code's module.
class BoundKernel {
 public:
  /// Throws Unsupported where the kernel cannot take the block or the shared memory.
  BoundKernel(const KernelCode& code, const LaunchSettings& settings);
  BoundKernel(const BoundKernel&) = delete;
  BoundKernel& operator=(const BoundKernel&) = delete;
  ~BoundKernel();

  /// Runs the kernel to its end. `arguments` has the address of a value for each parameter, as for
  /// cuLaunchKernel. Throws KernelFault.
  void launch(const void* const* arguments);
  /// Gives what the last launch printed, also where it ended with a fault.
  [[nodiscard]] const std::string& printed() const;

 private:
  void run_blocks();

  LaunchSettings settings_;
  std::unique_ptr<LaunchState> state_;
  std::vector<BlockRunner> runners_;
  bool is_worth_sharing_ = false;
};

}  // namespace twinkern::emulator
