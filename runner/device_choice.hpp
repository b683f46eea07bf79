#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/inventory.hpp"
#include "runner/request.hpp"

namespace twinkern {

/// One device for each API that has any.
struct DeviceChoice {
  std::map<std::string, DeviceInfo> devices;
  std::map<std::string, std::string> absent;  ///< why an API has none

  [[nodiscard]] bool all_gpus() const;
};

/// Takes the devices that the requests name; for the rest, the same card where there is one.
/// Throws InputError for a name that fits no device, or several.
DeviceChoice choose_devices(const Inventory& inventory, const std::vector<Request>& requests);

}  // namespace twinkern
