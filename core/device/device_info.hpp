#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "core/util/enums.hpp"

namespace twinkern {

using Dim3 = std::array<std::uint64_t, 3>;

/// The block `own_blocks` means that each launch has the block that its pair file gives it.
constexpr Dim3 own_blocks{0, 0, 0};
constexpr const char* own_blocks_name = "own";

/// Gives text such as "16x16". Trailing sides of 1 are left out.
std::string format_dim(const Dim3& dim);
/// Gives the smallest grid of blocks that covers `threads`.
Dim3 blocks_for(const Dim3& threads, const Dim3& block);

enum class DeviceKind : std::uint8_t { gpu, cpu, emulated };
inline Strings enum_names(DeviceKind /*tag*/) { return {"gpu", "cpu", "emulated"}; }

/// A run holds its open devices, their memory and their ceilings by this key.
inline std::string device_key(const std::string& api, const std::string& named_as) {
  return named_as.empty() ? api : api + ':' + named_as;
}

struct DeviceInfo {
  std::string api;
  std::string selector;  ///< The options --cuda-device and --opencl-device take the selector.
  std::string name;
  DeviceKind kind = DeviceKind::cpu;
  std::string uuid;  ///< The UUID is empty where the API does not tell it.
  std::string runtime;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  std::uint64_t cache_bytes = 0;
  std::uint64_t shared_bytes = 0;
  std::uint64_t compute_units = 0;
  std::uint64_t max_block_threads = 0;
  Dim3 max_block{};
  Dim3 max_grid{};
  bool has_f64 = false;
  bool has_clock = false;  ///< Kernels can read a clock that counts nanoseconds.
  /// An interpreter, such as Oclgrind, is too slow for its ceilings to be measured.
  bool interpreted = false;
  /// The architecture is 90 for compute capability 9.0, and 0 for a device that runs no PTX.
  int architecture = 0;
  /// Whether memory errors are corrected is unknown for the host's memory.
  std::optional<bool> ecc{};
  /// The driver reports this ratio of the f64 arithmetic rate to the f32 rate.
  std::optional<double> f64_to_f32{};
  /// Only `devices --measure` measures the ratio of the f64 arithmetic rate to the f32 rate.
  std::optional<double> f64_to_f32_measured{};
  /// A MIG instance has the whole card's UUID here. An API may identify the device by either the
  /// card's UUID or the instance's.
  std::string card_uuid{};
  /// An integrated GPU has no memory of its own, so its buffers take the host's.
  bool integrated = false;
  /// The last-level cache may be far larger than `cache_bytes`.
  bool cache_understated = false;
  /// A card in exclusive-process mode takes one context at a time, in all APIs together.
  bool exclusive = false;
  /// The name by which a contender asked for the device is empty for an API's default device.
  std::string named_as{};

  [[nodiscard]] std::string key() const { return device_key(api, named_as); }
};

/// Tells whether `a` and `b` are one card seen through two APIs, or one device named twice.
bool same_hardware(const DeviceInfo& a, const DeviceInfo& b);
bool uses_host_memory(const DeviceInfo& device);
/// Gives the architecture of an NVIDIA GPU, and 0 for any other device, the emulator included.
int gpu_architecture(const DeviceInfo& device);
/// `require_block` and `require_launch` throw Unsupported, with the numbers, where a limit of the
/// device is exceeded.
void require_block(const DeviceInfo& device, const Dim3& block);
void require_launch(const DeviceInfo& device, const Dim3& grid, const Dim3& block,
                    std::uint64_t shared_bytes);
/// Throws Unsupported where the block has more than `max_threads`. A kernel's registers can lower
/// its limit below the device's.
void require_kernel_block(const std::string& kernel, const Dim3& block, std::uint64_t max_threads);

/// Gives the usual 8-4-4-4-12 form.
std::string format_uuid(const std::array<unsigned char, 16>& bytes);

}  // namespace twinkern
