#pragma once

#include <functional>
#include <memory>

#include "core/device/device.hpp"
#include "core/device/inventory.hpp"
#include "core/workload/case_spec.hpp"

namespace twinkern {

/// An API as it describes itself. Code outside backends/ asks this, and never tests an API's name.
struct Backend {
  std::string name;  ///< This is what --api takes, and the `api` of its devices.
  /// Its devices compile these. The first is that of its built-in kernels, and of the PTX it loads.
  std::vector<Language> languages;
  std::vector<Timer> timers;  ///< A device may still lack the clock for stamps.
  /// It adds its devices to an inventory, and says there what keeps any from running.
  std::function<void(Inventory&)> add_devices;
  std::function<std::unique_ptr<Device>(const DeviceInfo&)> open;
  /// This is set where the API can allocate a GPU's memory for several APIs. It throws Unsupported
  /// where the driver cannot.
  std::function<std::unique_ptr<CardMemory>(const DeviceInfo&, std::size_t bytes)>
      allocate_card_memory{};
  bool takes_ptx = false;  ///< This holds on those of its devices that have an `architecture`.
  bool takes_cubin = false;
  /// The option --NAME-device has this help, and a shell offers these values for it.
  std::string device_help = "a number or part of a name in `twinkern devices`";
  Strings device_choices{};

  [[nodiscard]] bool compiles(Language language) const {
    return std::ranges::count(languages, language) > 0;
  }
};

}  // namespace twinkern
