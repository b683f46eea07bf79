#pragma once

#include <memory>

#include "backends/backend.hpp"
#include "core/device/device.hpp"
#include "core/device/inventory.hpp"

// The CUDA back end runs NVIDIA GPUs through the driver API.
namespace twinkern {

Backend cuda_backend();

void add_cuda_devices(Inventory& inventory);
std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info);
std::unique_ptr<CardMemory> allocate_cuda_card_memory(const DeviceInfo& info, std::size_t bytes);
/// Returns the CUDA version that the driver supports, as 13000 for CUDA 13.0.
int cuda_driver_version();

/// Saves the calling thread's current CUDA context, and restores it when the result is destroyed.
/// Code that runs on a user's thread needs this, since the user may have a context there.
std::shared_ptr<void> keep_cuda_context();

}  // namespace twinkern
