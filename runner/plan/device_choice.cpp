#include "runner/plan/device_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "backends/registry.hpp"
#include "core/device/device_names.hpp"
#include "core/workload/option_values.hpp"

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
    const auto setting = request.settings.find(api + "-device");
    if (setting == request.settings.end()) continue;
    with_origin(setting->second.origin, [&] {
      for (const std::string& name : setting->second.values) {
        const DeviceInfo device = find_named_device(devices_of(inventory, api), name);
        if (chosen && !same_hardware(*chosen, device)) {
          throw InputError("a run or a study takes one device for each API");
        }
        chosen = device;
      }
    });
  }
  return chosen;
}

Strings wanted_apis(const std::vector<Request>& requests) {
  Strings apis;
  for (const Request& request : requests) {
    const auto setting = request.settings.find("api");
    for (const std::string& api :
         setting == request.settings.end() ? api_names() : list_items(setting->second.values)) {
      add_unique(apis, api);
    }
    // NVIDIA's libraries run on CUDA's device. CLBlast is skipped without OpenCL's.
    if (request.settings.contains("baselines")) add_unique(apis, "cuda");
  }
  return apis;
}

}  // namespace

bool DeviceChoice::all_gpus() const {
  return !devices.empty() && std::ranges::all_of(devices, [](const auto& entry) {
    return entry.second.kind == DeviceKind::gpu;
  });
}

DeviceChoice choose_devices(const Inventory& inventory, const std::vector<Request>& requests) {
  const Strings apis = wanted_apis(requests);
  DeviceChoice choice;
  for (const std::string& api : api_names()) {
    if (const auto device = named_device(inventory, api, requests)) choice.devices[api] = *device;
  }
  const auto rank = [&](const DeviceInfo& device) {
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
      const DeviceInfo best = *std::ranges::min_element(devices, {}, rank);
      choice.devices[api] = best;
    }
  }
  std::erase_if(choice.devices, [&](const auto& entry) { return !contains(apis, entry.first); });
  return choice;
}

RankDevice device_of_rank(const Inventory& inventory, const DeviceInfo& leaders,
                          const RankPlace& rank_place) {
  if (leaders.kind != DeviceKind::gpu) return {leaders, rank_place.ranks_on_node};
  Devices cards = devices_of(inventory, leaders.api);
  std::erase_if(cards, [&](const DeviceInfo& card) { return card.name != leaders.name; });
  if (cards.empty())
    throw Unsupported(
        fmt::format("its node has no {} in {}", leaders.name, api_title(leaders.api)));
  std::ranges::stable_sort(cards, {}, [&](const DeviceInfo& card) {
    return std::ranges::find_if(inventory.devices,
                                [&](const DeviceInfo& any) { return same_hardware(any, card); });
  });
  // On another node none is rank 0's, and the turn comes round to the first.
  const auto start = std::ranges::find_if(cards, [&](const DeviceInfo& card) {
    return rank_place.node == 0 && card.selector == leaders.selector;
  });
  const auto count = static_cast<int>(cards.size());
  RankDevice own{cards[(start - cards.begin() + rank_place.rank_on_node) % count],
                 (rank_place.ranks_on_node + count - 1) / count};
  own.device.cache_bytes = leaders.cache_bytes;  // which OpenCL understates
  own.device.cache_understated = leaders.cache_understated;
  return own;
}

}  // namespace twinkern
