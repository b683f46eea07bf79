#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/device/inventory.hpp"
#include "core/device/ranks.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// These are the devices of a run, by `DeviceInfo::key`.
struct DeviceChoice {
  std::map<std::string, DeviceInfo> devices;
  std::map<std::string, std::string> absent;  ///< This says why a key has no device.
  int ranks = 1;                              ///< each of which has such devices

  [[nodiscard]] bool all_gpus() const;
  /// Gives a device that compiles the language on the same hardware as `device`, or null.
  [[nodiscard]] const DeviceInfo* compiling_on(const DeviceInfo& device, Language language) const;
};

/// Gives each contender the device that it or the requests name, and the rest one card if it can.
/// Throws InputError for a name that fits no device, or several.
DeviceChoice choose_devices(const Inventory& inventory, const std::vector<Request>& requests,
                            const std::vector<Contender>& contenders);

struct RankDevice {
  DeviceInfo device;
  int sharers = 1;  ///< the most ranks of the node that have one device
};

/// The node's cards of the kind that rank 0 has are dealt out in turn, from rank 0's on, and in the
/// same order for each API. Any other device is shared by all. Throws Unsupported without one.
RankDevice device_of_rank(const Inventory& inventory, const DeviceInfo& leaders,
                          const RankPlace& rank_place);

}  // namespace twinkern
