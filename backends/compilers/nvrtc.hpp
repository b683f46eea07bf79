#pragma once

#include <memory>
#include <optional>

#include "core/device/compiler.hpp"
#include "core/system/files.hpp"

namespace twinkern {

/// What PTX with no GPU behind it is made for: the oldest architecture that CUDA 13 takes.
constexpr int listing_architecture = 75;

struct NvrtcNeed {
  int architecture = listing_architecture;  ///< 90 for compute capability 9.0
  std::optional<int> driver_version{};      ///< 13000 for CUDA 13.0; it refuses newer PTX
  Path toolkit{};                           ///< the only one to look in
};

/// The first NVRTC on this machine that meets the need. Throws Unsupported, with the remedy.
std::unique_ptr<Compiler> find_nvrtc(const NvrtcNeed& need);

/// All of them, which takes longer.
std::vector<std::unique_ptr<Compiler>> find_every_nvrtc(const NvrtcNeed& need);

}  // namespace twinkern
