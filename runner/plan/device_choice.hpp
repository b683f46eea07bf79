#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/device/inventory.hpp"
#include "core/device/ranks.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// One device for each API that has any.
struct DeviceChoice {
  std::map<std::string, DeviceInfo> devices;
  std::map<std::string, std::string> absent;  ///< why an API has none
  int ranks = 1;                              ///< each of which has such devices

  [[nodiscard]] bool all_gpus() const;
};

/// Takes the devices that the requests name; for the rest, the same card where there is one.
/// Throws InputError for a name that fits no device, or several.
DeviceChoice choose_devices(const Inventory& inventory, const std::vector<Request>& requests);

struct RankDevice {
  DeviceInfo device;
  int sharers = 1;  ///< the most ranks of the node that have one device
};

/// The node's cards of the kind that rank 0 has are dealt out in turn, from rank 0's on, and in the
/// same order for each API. Any other device is shared by all. Throws Unsupported without one.
RankDevice device_of_rank(const Inventory& inventory, const DeviceInfo& leaders,
                          const RankPlace& rank_place);

}  // namespace twinkern
