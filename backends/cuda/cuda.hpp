#pragma once

#include <memory>

#include "core/device.hpp"
#include "core/inventory.hpp"

// NVIDIA GPUs through the driver API.
namespace twinkern {

void add_cuda_devices(Inventory& inventory);
std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info);
/// 13000 for CUDA 13.0.
int cuda_driver_version();

}  // namespace twinkern
