#pragma once

#include <algorithm>

#include "core/device/device_info.hpp"

namespace twinkern {

/// A request's defaults are chosen for this hardware. All contenders get the same ones, so that
/// they do the same work.
struct Hardware {
  bool is_gpu = false;
  /// Without a card, a large one's count stands in, so that defaults do not depend on the host.
  std::uint64_t compute_units = 132;
  int architecture = 0;  ///< This is 0 unless every device is an NVIDIA GPU.
};

inline Hardware hardware_of(const DeviceInfo& gpu) {
  return {true, std::max<std::uint64_t>(gpu.compute_units, 1), gpu_architecture(gpu)};
}

}  // namespace twinkern
