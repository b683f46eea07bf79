#pragma once

#include <optional>

#include "core/device/compiler.hpp"
#include "core/device/device_info.hpp"

namespace twinkern {

/// Asks a worker for PTX that is not to be run. Without `source`, the worker reads the file.
struct PtxOrder {
  Program program;  ///< its `sources` are not sent
  Language language = Language::cuda;
  std::string source{};
  std::string compiler{};  ///< of --compiler
  std::string toolkit{};
  std::optional<DeviceInfo> gpu{};  ///< whose own compiler is preferred
};

}  // namespace twinkern
