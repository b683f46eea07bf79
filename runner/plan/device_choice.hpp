#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/device/inventory.hpp"
#include "core/device/ranks.hpp"
#include "runner/plan/hardware.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// Both maps of a DeviceChoice are indexed by `DeviceInfo::key`.
struct DeviceChoice {
  std::map<std::string, DeviceInfo> devices;
  std::map<std::string, std::string> absent;  ///< The value says why the key has no device.
  int ranks = 1;                              ///< Each rank has devices like the chosen ones.

  [[nodiscard]] bool all_gpus() const;
  /// Of several GPUs, the fewest multiprocessors and the oldest architecture count.
  [[nodiscard]] Hardware hardware() const;
  /// Only the APIs of these contenders count, as they would in a run of them.
  [[nodiscard]] Hardware hardware_for(const std::vector<Contender>& contenders) const;
  /// Returns a device that compiles the language on the same hardware as `device`, or null.
  [[nodiscard]] const DeviceInfo* compiling_on(const DeviceInfo& device, Language language) const;
};

/// Each contender gets the device that it or the requests name. The other contenders share one card
/// where possible. Throws InputError for a name that fits no device, or several.
DeviceChoice choose_devices(const Inventory& inventory, const std::vector<Request>& requests,
                            const std::vector<Contender>& contenders);

struct RankDevice {
  DeviceInfo device;
  int sharers = 1;  ///< At most this many ranks of the node share one device.
};

/// The node's cards of rank 0's model are assigned to the ranks in turn, from rank 0's card on, and
/// in the same order for each API. A device that is no GPU is shared by all ranks. Throws
/// Unsupported where the node has no such card.
RankDevice device_of_rank(const Inventory& inventory, const DeviceInfo& rank_0_device,
                          const RankPlace& rank_place);

}  // namespace twinkern
