#pragma once

#include <optional>

#include "core/device/compiler.hpp"
#include "core/device/device_info.hpp"

namespace twinkern {

/// A PtxOrder asks a worker for PTX that is not to be run. Where `source` is empty, the worker
/// reads the program's file.
struct PtxOrder {
  Program program;  ///< The program's `sources` are not sent to the worker.
  Language language = Language::cuda;
  std::string source{};
  std::string compiler{};  ///< The compiler is named as for --compiler.
  std::string toolkit{};
  std::optional<DeviceInfo> device{};  ///< A GPU's own compiler is preferred.
};

}  // namespace twinkern
