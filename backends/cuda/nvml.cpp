#include "backends/cuda/nvml.hpp"

#include <array>

#include "backends/shared_library.hpp"

namespace twinkern {
namespace {

// NVML's functions are declared here, since many toolkits lack nvml.h. Each returns 0 on success.
struct Nvml {
  SharedLibrary library{find_driver_library("libnvidia-ml.so.1")};
  int (*init)() = library.get<int()>("nvmlInit_v2");
  int (*driver_version)(char*,
                        unsigned) = library.get<int(char*, unsigned)>("nvmlSystemGetDriverVersion");
  int (*device)(const char*,
                void**) = library.get<int(const char*, void**)>("nvmlDeviceGetHandleByUUID");
  int (*clock)(void*, int,
               unsigned*) = library.get<int(void*, int, unsigned*)>("nvmlDeviceGetClockInfo");
};
constexpr int sm_clock = 1;  // This is NVML_CLOCK_SM.

std::optional<Nvml> start_nvml() {
  try {
    Nvml nvml;
    if (nvml.init() != 0) return std::nullopt;
    return nvml;
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

const std::optional<Nvml>& loaded_nvml() {
  static const std::optional<Nvml> nvml = start_nvml();
  return nvml;
}

}  // namespace

std::optional<std::string> nvml_driver_version() {
  const auto& nvml = loaded_nvml();
  std::array<char, 96> text{};
  if (!nvml || nvml->driver_version(text.data(), text.size() - 1) != 0) return std::nullopt;
  return text.data();
}

std::optional<std::uint64_t> nvml_clock_mhz(const std::string& uuid) {
  const auto& nvml = loaded_nvml();
  void* device = nullptr;
  unsigned mhz = 0;
  if (!nvml || nvml->device(("GPU-" + uuid).c_str(), &device) != 0 ||
      nvml->clock(device, sm_clock, &mhz) != 0) {
    return std::nullopt;
  }
  return mhz;
}

}  // namespace twinkern
