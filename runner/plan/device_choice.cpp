#include "runner/plan/device_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "backends/registry.hpp"
#include "core/device/device_names.hpp"

namespace twinkern {
namespace {

using Devices = std::vector<DeviceInfo>;

Devices devices_of(const Inventory& inventory, const std::string& api) {
  Devices devices = inventory.devices;
  std::erase_if(devices, [&](const DeviceInfo& device) { return device.api != api; });
  return devices;
}

std::optional<DeviceInfo> named_device(const Inventory& inventory, const std::string& api,
                                       const std::vector<Request>& requests) {
  std::optional<DeviceInfo> chosen;
  for (const Request& request : requests) {
    const auto setting = request.settings.find(device_option(api));
    if (setting == request.settings.end()) continue;
    with_origin(setting->second.origin, [&] {
      for (const std::string& name : setting->second.values) {
        const DeviceInfo device = find_named_device(devices_of(inventory, api), name);
        if (chosen && !same_hardware(*chosen, device)) {
          throw InputError(
              "a run or a study takes one device for each API; for more, give each [[contender]] "
              "of a pair file its own");
        }
        chosen = device;
      }
    });
  }
  return chosen;
}

void add_own_device(DeviceChoice& choice, const Inventory& inventory, const Contender& contender) {
  const Devices devices = devices_of(inventory, contender.api);
  const std::string key = device_key(contender.api, contender.device());
  if (devices.empty()) {
    choice.absent[key] = why_absent(inventory, contender.api);
    return;
  }
  DeviceInfo& device = choice.devices[key] =
      with_origin(contender.settings.at("device").origin,
                  [&] { return find_named_device(devices, contender.device()); });
  device.named_as = contender.device();
}

}  // namespace

bool DeviceChoice::all_gpus() const {
  return !devices.empty() && std::ranges::all_of(devices, [](const auto& entry) {
    return entry.second.kind == DeviceKind::gpu;
  });
}

Hardware DeviceChoice::hardware() const {
  if (!all_gpus()) return {};
  Hardware least = hardware_of(devices.begin()->second);
  for (const auto& [key, device] : devices) {
    least.compute_units = std::min(least.compute_units, hardware_of(device).compute_units);
    least.architecture = std::min(least.architecture, gpu_architecture(device));
  }
  return least;
}

Hardware DeviceChoice::hardware_for(const std::vector<Contender>& contenders) const {
  DeviceChoice used = *this;
  std::erase_if(used.devices, [&](const auto& entry) {
    return std::ranges::count(contenders, entry.second.api, &Contender::api) == 0;
  });
  return used.hardware();
}

const DeviceInfo* DeviceChoice::compiling_on(const DeviceInfo& device, Language language) const {
  for (const auto& [key, other] : devices) {
    if (compiles_for(other, device, language)) return &other;
  }
  return nullptr;
}

DeviceChoice choose_devices(const Inventory& inventory, const std::vector<Request>& requests,
                            const std::vector<Contender>& contenders) {
  DeviceChoice choice;
  Strings apis;
  for (const Contender& contender : contenders) {
    if (contender.device().empty()) {
      add_unique(apis, contender.api);
    } else {
      add_own_device(choice, inventory, contender);
    }
  }
  for (const std::string& api : api_names()) {
    if (const auto device = named_device(inventory, api, requests)) choice.devices[api] = *device;
  }
  const auto preference_order = [&](const DeviceInfo& device) {
    const auto is_twin = [&](const DeviceInfo& other) {
      return other.api != device.api && same_hardware(device, other);
    };
    const bool twin_chosen = std::ranges::any_of(
        choice.devices, [&](const auto& entry) { return is_twin(entry.second); });
    return std::tuple(!twin_chosen, device.kind, std::ranges::none_of(inventory.devices, is_twin));
  };
  for (const std::string& api : apis) {
    const Devices devices = devices_of(inventory, api);
    if (devices.empty()) {
      choice.absent[api] = why_absent(inventory, api);
    } else if (!choice.devices.contains(api)) {
      const DeviceInfo best = *std::ranges::min_element(devices, {}, preference_order);
      choice.devices[api] = best;
    }
  }
  std::erase_if(choice.devices, [&](const auto& entry) {
    return entry.second.named_as.empty() && !contains(apis, entry.first);
  });
  return choice;
}

RankDevice device_of_rank(const Inventory& inventory, const DeviceInfo& rank_0_device,
                          const RankPlace& rank_place) {
  if (rank_0_device.kind != DeviceKind::gpu) return {rank_0_device, rank_place.ranks_on_node};
  Devices cards = devices_of(inventory, rank_0_device.api);
  std::erase_if(cards, [&](const DeviceInfo& card) { return card.name != rank_0_device.name; });
  if (cards.empty())
    throw Unsupported(
        fmt::format("its node has no {} in {}", rank_0_device.name, api_title(rank_0_device.api)));
  std::ranges::stable_sort(cards, {}, [&](const DeviceInfo& card) {
    return std::ranges::find_if(inventory.devices,
                                [&](const DeviceInfo& any) { return same_hardware(any, card); });
  });
  // On another node no card is rank 0's, so `start` is the end, which wraps round to the first
  // card.
  const auto start = std::ranges::find_if(cards, [&](const DeviceInfo& card) {
    return rank_place.node == 0 && card.selector == rank_0_device.selector;
  });
  const auto count = static_cast<int>(cards.size());
  RankDevice own{cards[(start - cards.begin() + rank_place.rank_on_node) % count],
                 (rank_place.ranks_on_node + count - 1) / count};
  // OpenCL understates the cache, so rank 0's corrected size is copied.
  own.device.cache_bytes = rank_0_device.cache_bytes;
  own.device.cache_understated = rank_0_device.cache_understated;
  return own;
}

}  // namespace twinkern
