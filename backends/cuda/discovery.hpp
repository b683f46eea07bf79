#pragma once

#include <memory>

#include "backends/cuda/driver.hpp"
#include "core/device/compiler.hpp"

namespace twinkern::cuda {

CUdevice device_at(int index);
/// Returns an NVRTC that suits the device and the driver, or throws Unsupported with the remedy.
std::unique_ptr<Compiler> compiler_for(CUdevice device);

}  // namespace twinkern::cuda
