#pragma once

#include "core/device/inventory.hpp"

namespace twinkern {

/// `name` is a device's selector, its kind, or a part of its name, runtime or UUID. Throws
/// InputError for a name that fits no device, or several.
DeviceInfo find_named_device(const std::vector<DeviceInfo>& devices, const std::string& name);

/// Tells why an API has no device, and how to get one.
std::string why_absent(const Inventory& inventory, const std::string& api);

}  // namespace twinkern
