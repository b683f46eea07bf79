#pragma once

#include <memory>
#include <optional>

#include "backends/compilers/architectures.hpp"
#include "core/device/compiler.hpp"
#include "core/system/files.hpp"

namespace twinkern {

struct NvrtcNeed {
  int architecture = architecture_without_gpu;  ///< Compute capability 9.0 is written as 90.
  /// A driver refuses PTX from a newer NVRTC. CUDA 13.0 is written as 13000.
  std::optional<int> driver_version{};
  Path toolkit{};  ///< If a toolkit is given, NVRTC is sought only there.
};

/// Returns the first NVRTC that meets the need. Throws Unsupported, with the remedy.
std::unique_ptr<Compiler> find_nvrtc(const NvrtcNeed& need);

/// Returns every NVRTC that meets the need, which takes longer than `find_nvrtc`.
std::vector<std::unique_ptr<Compiler>> find_every_nvrtc(const NvrtcNeed& need);

}  // namespace twinkern
