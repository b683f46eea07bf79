#include "backends/cuda/driver.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace twinkern::cuda {
namespace {

std::string describe(const Driver& loaded, CUresult result) {
  const char* name = nullptr;
  const char* text = nullptr;
  if (loaded.error_name(result, &name) != CUDA_SUCCESS ||
      loaded.error_text(result, &text) != CUDA_SUCCESS) {
    return fmt::format("CUDA error {}", static_cast<int>(result));
  }
  return fmt::format("{} ({})", text, name);
}

Driver start_driver() {
  Driver loaded;
  if (const CUresult result = loaded.init(0); result != CUDA_SUCCESS) {
    throw Unsupported(describe(loaded, result));
  }
  return loaded;
}

}  // namespace

const Driver& driver() {
  static const Driver loaded = start_driver();
  return loaded;
}

std::string describe(CUresult result) { return describe(driver(), result); }

void check(CUresult result, const char* action) {
  if (result == CUDA_SUCCESS) return;
  throw std::runtime_error(fmt::format("CUDA could not {}: {}", action, describe(result)));
}

int attribute(CUdevice device, CUdevice_attribute which) {
  int value = 0;
  check(driver().device_attribute(&value, which, device), "describe the device");
  return value;
}

}  // namespace twinkern::cuda
