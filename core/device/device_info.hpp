#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "core/util/enums.hpp"

namespace twinkern {

using Dim3 = std::array<std::uint64_t, 3>;

/// In place of a block: each launch has the one that its pair file gives it.
constexpr Dim3 own_blocks{0, 0, 0};
constexpr const char* own_blocks_name = "own";

/// "16x16": trailing ones are left out.
std::string format_dim(const Dim3& dim);
/// The blocks that cover `threads`.
Dim3 blocks_for(const Dim3& threads, const Dim3& block);

enum class DeviceKind : std::uint8_t { gpu, cpu, emulated };
inline Strings enum_names(DeviceKind /*tag*/) { return {"gpu", "cpu", "emulated"}; }

/// A run holds its open devices, their memory and their ceilings by this key.
inline std::string device_key(const std::string& api, const std::string& named_as) {
  return named_as.empty() ? api : api + ':' + named_as;
}

struct DeviceInfo {
  std::string api;
  std::string selector;  ///< what --cuda-device or --opencl-device takes
  std::string name;
  DeviceKind kind = DeviceKind::cpu;
  std::string uuid;  ///< empty where the API does not tell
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
  bool has_clock = false;    ///< kernels can read a clock that counts nanoseconds
  bool interpreted = false;  ///< a checking interpreter, too slow for ceilings to be measured
  int architecture = 0;      ///< 90 for compute capability 9.0; 0 for a device that runs no PTX
  std::optional<bool>
      ecc{};  ///< whether memory errors are corrected; unknown for the host's memory
  std::optional<double>
      f64_to_f32{};  ///< the one's arithmetic rate over the other's, by the driver
  std::optional<double> f64_to_f32_measured{};  ///< by `devices --measure`
  /// The whole card's UUID, where this device is a MIG instance. An API may give either of the two.
  std::string card_uuid{};
  /// This GPU has no memory of its own, so its buffers take the host's.
  bool integrated = false;
  /// The last-level cache may be far larger than `cache_bytes`.
  bool cache_understated = false;
  /// A contender asked for the device by this name. It is empty for an API's default device.
  std::string named_as{};

  [[nodiscard]] std::string key() const { return device_key(api, named_as); }
};

/// One card seen through two APIs, or one device named twice.
bool same_hardware(const DeviceInfo& a, const DeviceInfo& b);
/// Whether the device's buffers take from the host's memory.
bool uses_host_memory(const DeviceInfo& device);
/// These throw Unsupported, with the numbers.
void require_block(const DeviceInfo& device, const Dim3& block);
void require_launch(const DeviceInfo& device, const Dim3& grid, const Dim3& block,
                    std::uint64_t shared_bytes);
/// A kernel's registers can lower its limit below the device's.
void require_kernel_block(const std::string& kernel, const Dim3& block, std::uint64_t max_threads);

/// The usual 8-4-4-4-12 form of 16 bytes.
std::string format_uuid(const std::array<unsigned char, 16>& bytes);

}  // namespace twinkern
