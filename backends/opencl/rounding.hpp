#pragma once

#include <optional>

#include "core/device/device.hpp"

namespace twinkern::opencl {

/// Returns the program with its arithmetic rounding one way. OpenCL C has no such choice, so this
/// works only on PoCL for x86, where a kernel can set the processor's mode. It returns nothing for
/// a device that is not PoCL's CPU.
std::optional<Program> with_rounding(Program program, const DeviceInfo& device, Rounding rounding);

}  // namespace twinkern::opencl
