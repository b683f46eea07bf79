#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "backends/backend.hpp"
#include "core/device/device.hpp"
#include "core/device/inventory.hpp"

// The registry lets other code find and open devices without including a back end's own headers.
namespace twinkern {

const std::vector<Backend>& backends();
/// Adds a back end for this process. A program calls it before `twinkern::main`, so that its
/// workers, which enter the same way, have the back end too.
void register_backend(Backend backend);

Strings api_names();
/// Throws InputError for an unknown API, and suggests the nearest name.
const Backend& find_backend(const std::string& api);
/// Returns the first back end that compiles the language.
const Backend& backend_for(Language language);
/// Tells whether `candidate` is the hardware of `runtime`, opened by an API that compiles the
/// language.
bool compiles_for(const DeviceInfo& candidate, const DeviceInfo& runtime, Language language);

/// Lists every device and compiler of this machine, and what is missing.
Inventory take_inventory();
/// Lists the devices of one API, which is quicker and leaves the others' drivers unloaded.
Inventory inventory_of(const std::string& api);

std::unique_ptr<Device> open_device(const DeviceInfo& info);
/// Returns a guard that restores the calling thread's CUDA context when it is destroyed. Hold it
/// while a user's thread opens, uses or closes the device.
std::shared_ptr<void> keep_callers_context(const DeviceInfo& info);

/// Names the other programs on the device's card, where its driver tells them.
Strings other_programs(const DeviceInfo& device);

/// Tells whether data crosses the card's bus. The caller's own copies must have ended.
bool is_bus_busy(const DeviceInfo& device);

/// Has the drivers that start later make contexts that are quick to open, and serve only one queue
/// at a time.
void prefer_single_queue_contexts();

}  // namespace twinkern
