#include "runner/site.hpp"

#include <fmt/core.h>

#include <thread>

#include "core/comparison.hpp"
#include "core/host.hpp"

namespace twinkern {
namespace {

// The rest is for modules, staging buffers and other programs.
constexpr double usable_of_device = 0.95;
constexpr double usable_of_host = 0.6;

Inventory ask_inventory(Lab& lab) {
  try {
    return lab.inventory();
  } catch (const WorkerFault& error) {
    throw InputError(std::string("cannot list the devices; a driver may be broken: ") +
                     error.what());
  }
}

}  // namespace

Inventory survey_machine() {
  Lab lab;
  return ask_inventory(lab);
}

Site::Site(const std::vector<Request>& requests, Observer& observer) : observer_(observer) {
  choice_ = choose_devices(ask_inventory(lab_), requests);
  room_.host_bytes = usable_of_host * static_cast<double>(host_available_bytes());
  open_devices();
  if (choice_.devices.size() < 2) return;
  const DeviceInfo& a = choice_.devices.begin()->second;
  const DeviceInfo& b = choice_.devices.rbegin()->second;
  if (const auto reason = why_not_comparable(a, b)) {
    observer_.note(fmt::format(
        "there will be no verdict between the APIs: {}; see `twinkern devices`", *reason));
  }
}

void Site::open_devices() {
  for (const auto& [api, device] : choice_.devices) {
    try {
      room_.device_bytes[api] = usable_of_device * static_cast<double>(lab_.open(device));
    } catch (const Unsupported& error) {
      choice_.absent[api] = error.what();
    } catch (const WorkerFault& error) {
      choice_.absent[api] = fmt::format("{} cannot be opened: {}", device.name, error.what());
    }
  }
  std::erase_if(choice_.devices,
                [&](const auto& entry) { return choice_.absent.contains(entry.first); });
}

std::map<std::string, Ceilings> Site::measure_ceilings() {
  std::map<std::string, Ceilings> ceilings;
  for (const auto& [api, device] : choice_.devices) {
    ceilings[api] = {};
    try {
      ceilings[api] = lab_.ceilings(device);
    } catch (const std::runtime_error& error) {
      observer_.note(
          fmt::format("the ceilings of {} were not measured: {}", device.name, error.what()));
    }
  }
  for (const auto& [api, device] : choice_.devices) {
    for (const auto& [other_api, other] : choice_.devices) {
      if (same_hardware(device, other)) ceilings[api] = best_of(ceilings[api], ceilings[other_api]);
    }
  }
  return ceilings;
}

Machine Site::describe() const {
  Machine machine{host_system(), host_cpu(), std::thread::hardware_concurrency(), {}, {}};
  for (const auto& [api, device] : choice_.devices) machine.devices.push_back(device);
  return machine;
}

}  // namespace twinkern
