#include "backends/opencl/opencl.hpp"

namespace twinkern {

Backend opencl_backend() {
  return {.name = "opencl",
          .languages = {Language::opencl},
          .timers = {Timer::stamps, Timer::events, Timer::wall},
          .add_devices = add_opencl_devices,
          .open = open_opencl_device,
          .takes_ptx = true,
          .device_help = "likewise (default: the same card as CUDA's)",
          .device_choices = {"gpu", "cpu"}};
}

}  // namespace twinkern
