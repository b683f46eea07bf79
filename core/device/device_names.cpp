#include "core/device/device_names.hpp"

#include <fmt/core.h>

namespace twinkern {
namespace {

using Devices = std::vector<DeviceInfo>;

std::string listing(const Devices& devices) {
  Strings lines;
  for (const DeviceInfo& device : devices)
    lines.push_back(device.selector + " (" + device.name + ")");
  return lines.empty() ? "there is none" : "choose from " + join(lines, ", ");
}

}  // namespace

DeviceInfo find_named_device(const Devices& devices, const std::string& name) {
  const bool is_number = name.find_first_not_of("0123456789") == std::string::npos;
  Devices found;
  for (const DeviceInfo& device : devices) {
    if (device.selector == name) return device;
    const std::string words = lower(join({device.name, device.runtime, device.uuid}, "\n"));
    if (!is_number &&
        (words.find(lower(name)) != std::string::npos || name == name_of(device.kind))) {
      found.push_back(device);
    }
  }
  if (found.size() == 1) return found[0];
  if (found.empty()) throw InputError(fmt::format("no device is '{}'; {}", name, listing(devices)));
  throw InputError(fmt::format("several devices are '{}'; {}", name, listing(found)));
}

std::string why_absent(const Inventory& inventory, const std::string& api) {
  Strings reasons;
  for (const Missing& missing : inventory.missing) {
    if (missing.api == api) reasons.push_back(missing.what + ": " + missing.remedy);
  }
  return "no device. " + join(reasons, ". ");
}

}  // namespace twinkern
