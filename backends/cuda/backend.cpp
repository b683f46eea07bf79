#include "backends/cuda/cuda.hpp"
#include "backends/emulator/emulator.hpp"

namespace twinkern {

Backend cuda_backend() {
  return {.name = "cuda",
          .languages = {Language::cuda},
          .timers = {Timer::stamps, Timer::events, Timer::wall},
          .add_devices =
              [](Inventory& inventory) {
                add_cuda_devices(inventory);
                add_emulator(inventory);
              },
          .open =
              [](const DeviceInfo& info) {
                return info.kind == DeviceKind::gpu ? open_cuda_device(info) : open_emulator(info);
              },
          .allocate_card_memory = allocate_cuda_card_memory,
          .takes_ptx = true,
          .takes_cubin = true,
          .device_help = "a number or part of a name in `twinkern devices`, or emulator",
          .device_choices = {"gpu", "emulator"}};
}

}  // namespace twinkern
