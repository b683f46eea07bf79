#pragma once

#include <memory>

#include "core/device/device.hpp"
#include "core/device/inventory.hpp"

// The emulator runs the real .cu kernels on the CPU.
namespace twinkern {

void add_emulator(Inventory& inventory);
std::unique_ptr<Device> open_emulator(const DeviceInfo& info);

}  // namespace twinkern
