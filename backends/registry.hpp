#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/device/device.hpp"
#include "core/device/inventory.hpp"

// The rest of the program includes no header from the folders under backends/.
namespace twinkern {

/// What `--api` takes.
Strings api_names();

/// Every device and compiler of this machine, and what is missing.
Inventory take_inventory();
/// Those of one API alone, which is quicker and leaves the other's driver unloaded.
Inventory inventory_of(const std::string& api);

std::unique_ptr<Device> open_device(const DeviceInfo& info);
/// To be held while a user's thread opens, uses or closes the device: it puts their own CUDA
/// context back.
std::shared_ptr<void> keep_callers_context(const DeviceInfo& info);

/// The present clock of the device's multiprocessors, where it can be read.
std::optional<std::uint64_t> clock_mhz(const DeviceInfo& device);

}  // namespace twinkern
