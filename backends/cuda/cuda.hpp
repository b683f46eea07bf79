#pragma once

#include <memory>

#include "core/device/device.hpp"
#include "core/device/inventory.hpp"

// NVIDIA GPUs through the driver API.
namespace twinkern {

void add_cuda_devices(Inventory& inventory);
std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info);
/// 13000 for CUDA 13.0.
int cuda_driver_version();

/// For code that runs on a user's thread, where a CUDA context of theirs may be current. That one
/// is current again when the result is destroyed.
std::shared_ptr<void> keep_cuda_context();

}  // namespace twinkern
