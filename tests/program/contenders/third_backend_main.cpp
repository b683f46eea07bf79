#include "backends/registry.hpp"
#include "cli/main.hpp"
#include "workloads/catalogue.hpp"

// This program is twinkern with one more back end, which borrows OpenCL's device on the CPU.

int main(int argc, char** argv) {
  using namespace twinkern;
  const auto add_devices = [](Inventory& inventory) {
    for (DeviceInfo device : inventory_of("opencl").devices) {
      device.api = "third";
      if (device.kind == DeviceKind::cpu) inventory.devices.push_back(device);
    }
  };
  register_backend({.name = "third",
                    .languages = {Language::opencl},
                    .timers = {Timer::wall},
                    .add_devices = add_devices,
                    .open = find_backend("opencl").open});
  return twinkern::main(argc, argv, builtin_catalogue());
}
