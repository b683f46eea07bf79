#pragma once

#include <memory>

#include "core/device/device.hpp"
#include "core/device/inventory.hpp"

// The emulator is a device that runs PTX on the CPU, as a card of compute capability 9.0 would.
namespace twinkern {

namespace emulator {
class Monitor;
}

void add_emulator(Inventory& inventory);

/// A monitor is told of every launch on the device, and must outlive it. The device then uses one
/// of the host's threads, and leaves 128 bytes unused after each shared variable.
std::unique_ptr<Device> open_emulator(const DeviceInfo& info, emulator::Monitor* monitor = nullptr);

}  // namespace twinkern
