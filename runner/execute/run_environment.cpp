#include "runner/execute/run_environment.hpp"

#include <fmt/core.h>

#include <set>
#include <thread>

#include "backends/mpi/world.hpp"
#include "backends/window.hpp"
#include "core/analysis/comparison.hpp"
#include "core/system/host.hpp"
#include "runner/plan/compile_settings.hpp"
#include "runner/plan/contenders.hpp"

namespace twinkern {
namespace {

// Cases may use these fractions of the memory. The rest is for modules, staging buffers and other
// programs.
constexpr double usable_of_device = 0.95;
constexpr double usable_of_host = 0.6;

Inventory ask_inventory(WorkerClient& worker) {
  try {
    return worker.ask(protocol::ListDevices{});
  } catch (const WorkerFault& error) {
    throw InputError(std::string("cannot list the devices; a driver may be broken: ") +
                     error.what());
  }
}

std::vector<Contender> contenders_in(const std::vector<Request>& requests,
                                     const Catalogue& catalogue) {
  std::vector<Contender> all;
  for (const Request& request : requests) {
    std::ranges::move(
        chosen_contenders(find_workload(catalogue, request.workload).info(), request.settings),
        std::back_inserter(all));
    // NVIDIA's libraries need CUDA's device. CLBlast is skipped where no OpenCL device is chosen.
    if (request.settings.contains("baselines"))
      all.push_back({.label = "", .api = api_under("cublas")});
  }
  return all;
}

std::optional<std::string> note_on_verdicts(const DeviceChoice& choice) {
  for (const auto& [key, device] : choice.devices) {
    const DeviceInfo& first = choice.devices.begin()->second;
    const auto reason = &device == &first ? std::nullopt : why_not_comparable(first, device);
    if (!reason) continue;
    const std::string between = choice.devices.size() == 2 && first.api != device.api
                                    ? "the APIs"
                                    : first.name + " and " + device.name;
    return fmt::format("there will be no verdict between {}: {}; see `twinkern devices`", between,
                       *reason);
  }
  return std::nullopt;
}

}  // namespace

Inventory survey_machine() {
  WorkerClient worker;
  return ask_inventory(worker);
}

void add_missing_extras(Inventory& inventory) {
  for (const auto& [what, why_missing] :
       {std::pair{"Several ranks", why_no_mpi()}, {"simulate --live", why_no_window()}}) {
    if (why_missing) inventory.missing.push_back({what, *why_missing});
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

RunEnvironment::RunEnvironment(const std::vector<Request>& requests, const Catalogue& catalogue,
                               Observer& observer, int ranks)
    : observer_(observer) {
  const int on_node = ranks > 1 ? worker_.start_ranks(ranks) : 1;
  choice_ = choose_devices(ask_inventory(worker_), requests, contenders_in(requests, catalogue));
  choice_.ranks = ranks;
  memory_budget_.host_bytes =
      usable_of_host * static_cast<double>(host_available_bytes()) / on_node;
  memory_budget_.device_bytes[host_api] = memory_budget_.host_bytes;
  open_devices();
  if (const auto note = note_on_verdicts(choice_)) observer_.note(*note);
}

void RunEnvironment::add_device(const DeviceInfo& device) {
  if (choice_.absent.contains(device.key()) || choice_.devices.contains(device.key())) return;
  // A device from stored results may have another number by now, or be gone.
  const std::vector<DeviceInfo> all = ask_inventory(worker_).devices;
  const auto found = std::ranges::find_if(all, [&](const DeviceInfo& each) {
    return each.api == device.api && each.name == device.name && each.uuid == device.uuid;
  });
  if (found == all.end()) {
    choice_.absent[device.key()] = device.name + " is no longer there";
    return;
  }
  (choice_.devices[device.key()] = *found).named_as = device.named_as;
  open_devices();
}

void RunEnvironment::open_devices() {
  for (const auto& [key, device] : choice_.devices) {
    try {
      memory_budget_.device_bytes[key] =
          usable_of_device * static_cast<double>(worker_.open(device));
    } catch (const Unsupported& error) {
      choice_.absent[key] = error.what();
    } catch (const WorkerFault& error) {
      choice_.absent[key] = fmt::format("{} cannot be opened: {}", device.name, error.what());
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
        !choice_.devices.contains(spec.device_key()))
      continue;
    const std::string words = join(compile_arguments(compile_settings, spec.language), " ");
    if (words.empty() || !tried.insert(spec.device_key() + words).second) continue;
    const DeviceInfo& device = choice_.devices.at(spec.device_key());
    try {
      worker_.open(device);
      worker_.ask(protocol::TryCompileSettings{{{}, spec}});
    } catch (const CompileError& error) {
      throw InputError(words + ": " + error.what());
    } catch (const std::runtime_error& error) {
      // Other errors are left for the cases to report. A toolkit that a dump names may no longer
      // exist.
      if (!compile_settings.toolkit.empty() && std::filesystem::exists(compile_settings.toolkit))
        throw InputError(words + ": " + error.what());
    }
  }
}

std::map<std::string, Ceilings> RunEnvironment::measure_ceilings() {
  std::map<std::string, Ceilings> ceilings;
  for (const auto& [key, device] : choice_.devices) {
    ceilings[key] = {};
    try {
      ceilings[key] = worker_.ceilings(device);
    } catch (const std::runtime_error& error) {
      observer_.note(
          fmt::format("the peak rates of {} were not measured: {}", device.name, error.what()));
    }
  }
  for (const auto& [key, device] : choice_.devices) {
    for (const auto& [other_key, other] : choice_.devices) {
      if (same_hardware(device, other)) ceilings[key] = best_of(ceilings[key], ceilings[other_key]);
    }
  }
  return ceilings;
}

Machine RunEnvironment::describe() const {
  Machine machine{host_system(), host_cpu(), std::thread::hardware_concurrency(), {}, {}};
  for (const auto& [key, device] : choice_.devices) machine.devices.push_back(device);
  return machine;
}

}  // namespace twinkern
