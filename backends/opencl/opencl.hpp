#pragma once

#include <memory>

#include "backends/backend.hpp"
#include "core/device/device.hpp"
#include "core/device/inventory.hpp"

// The OpenCL back end offers every device of every platform that the ICD loader finds.
namespace twinkern {

Backend opencl_backend();

void add_opencl_devices(Inventory& inventory);
std::unique_ptr<Device> open_opencl_device(const DeviceInfo& info);

}  // namespace twinkern
