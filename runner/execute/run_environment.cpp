#include "runner/execute/run_environment.hpp"

#include <fmt/core.h>

#include <set>
#include <thread>

#include "backends/mpi/world.hpp"
#include "backends/ptx_compilers.hpp"
#include "backends/window.hpp"
#include "core/analysis/comparison.hpp"
#include "core/system/host.hpp"
#include "runner/plan/compile_settings.hpp"

namespace twinkern {
namespace {

// The rest is for modules, staging buffers and other programs.
constexpr double usable_of_device = 0.95;
constexpr double usable_of_host = 0.6;

Inventory ask_inventory(WorkerClient& worker) {
  try {
    return worker.inventory();
  } catch (const WorkerFault& error) {
    throw InputError(std::string("cannot list the devices; a driver may be broken: ") +
                     error.what());
  }
}

}  // namespace

Inventory survey_machine() {
  WorkerClient worker;
  return ask_inventory(worker);
}

void add_missing_extras(Inventory& inventory) {
  for (const auto& [what, obstacle] :
       {std::pair{"Several ranks", mpi_obstacle()}, {"simulate --live", window_obstacle()}}) {
    if (obstacle) inventory.missing.push_back({what, *obstacle});
  }
}

void measure_f64_ratios(Inventory& inventory) {
  for (DeviceInfo& device : inventory.devices) {
    if (!device.has_f64 || device.interpreted) continue;
    try {
      const Ceilings ceilings = WorkerClient().ceilings(device);
      device.f64_to_f32_measured = ceilings.f64_gflop_per_s / ceilings.f32_gflop_per_s;
    } catch (const std::runtime_error& error) {
      inventory.missing.push_back({"The f64 speed of " + device.name, error.what()});
    }
  }
}

RunEnvironment::RunEnvironment(const std::vector<Request>& requests, Observer& observer, int ranks)
    : observer_(observer) {
  const int on_node = ranks > 1 ? worker_.lead(ranks) : 1;
  choice_ = choose_devices(ask_inventory(worker_), requests);
  choice_.ranks = ranks;
  memory_budget_.host_bytes =
      usable_of_host * static_cast<double>(host_available_bytes()) / on_node;
  memory_budget_.device_bytes[host_api] = memory_budget_.host_bytes;
  open_devices();
  if (choice_.devices.size() < 2) return;
  const DeviceInfo& a = choice_.devices.begin()->second;
  const DeviceInfo& b = choice_.devices.rbegin()->second;
  if (const auto reason = why_not_comparable(a, b)) {
    observer_.note(fmt::format(
        "there will be no verdict between the APIs: {}; see `twinkern devices`", *reason));
  }
}

void RunEnvironment::add_device(const DeviceInfo& device) {
  if (choice_.absent.contains(device.api) || choice_.devices.contains(device.api)) return;
  // A stored device may have another number by now, or be gone.
  const std::vector<DeviceInfo> all = ask_inventory(worker_).devices;
  const auto found = std::ranges::find_if(all, [&](const DeviceInfo& each) {
    return each.api == device.api && each.name == device.name && each.uuid == device.uuid;
  });
  if (found == all.end()) {
    choice_.absent[device.api] = device.name + " is no longer there";
    return;
  }
  choice_.devices[device.api] = *found;
  open_devices();
}

void RunEnvironment::open_devices() {
  for (const auto& [api, device] : choice_.devices) {
    try {
      memory_budget_.device_bytes[api] =
          usable_of_device * static_cast<double>(worker_.open(device));
    } catch (const Unsupported& error) {
      choice_.absent[api] = error.what();
    } catch (const WorkerFault& error) {
      choice_.absent[api] = fmt::format("{} cannot be opened: {}", device.name, error.what());
    }
  }
  std::erase_if(choice_.devices,
                [&](const auto& entry) { return choice_.absent.contains(entry.first); });
}

void RunEnvironment::try_all_compile_settings(const std::vector<CaseSpec>& specs) {
  std::set<std::string> tried;
  for (const CaseSpec& spec : specs) {
    const CompileSettings& compile_settings = spec.compile_settings;
    if (compile_settings.ptx || !compile_settings.code.empty() ||
        !choice_.devices.contains(spec.api))
      continue;
    const std::string words = join(compile_arguments(compile_settings, spec.api), " ");
    if (words.empty() || !tried.insert(words).second) continue;
    const DeviceInfo& device = choice_.devices.at(spec.api);
    try {
      worker_.open(device);
      worker_.try_compile_settings(spec);
    } catch (const CompileError& error) {
      std::string message = words + ": " + error.what();
      if (spec.api != "cuda") throw InputError(message);
      const std::string offers =
          architectures_on_offer({compile_settings.compiler, compile_settings.toolkit});
      if (message.find(offers.substr(0, offers.find('\n'))) == std::string::npos)
        message += '\n' + offers;
      throw InputError(message);
    } catch (const std::runtime_error& error) {
      // Otherwise its cases say what this machine lacks. A toolkit that was dumped with may be
      // gone.
      if (!compile_settings.toolkit.empty() && std::filesystem::exists(compile_settings.toolkit))
        throw InputError(words + ": " + error.what());
    }
  }
}

std::map<std::string, Ceilings> RunEnvironment::measure_ceilings() {
  std::map<std::string, Ceilings> ceilings;
  for (const auto& [api, device] : choice_.devices) {
    ceilings[api] = {};
    try {
      ceilings[api] = worker_.ceilings(device);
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

Machine RunEnvironment::describe() const {
  Machine machine{host_system(), host_cpu(), std::thread::hardware_concurrency(), {}, {}};
  for (const auto& [api, device] : choice_.devices) machine.devices.push_back(device);
  return machine;
}

}  // namespace twinkern
