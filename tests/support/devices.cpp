#include "tests/support/devices.hpp"

#include "core/system/files.hpp"

namespace twinkern::test {

std::optional<DeviceInfo> find_device(const std::string& api, bool gpu) {
  static const Inventory inventory = take_inventory();
  for (const DeviceInfo& device : inventory.devices) {
    if (device.api == api && (device.kind == DeviceKind::gpu) == gpu && !device.interpreted)
      return device;
  }
  return std::nullopt;
}

void skip_for_want_of_a_gpu() {
  if (environment("TWINKERN_REQUIRE_GPU").empty()) GTEST_SKIP() << "there is no NVIDIA GPU";
  FAIL() << "there is no NVIDIA GPU, and TWINKERN_REQUIRE_GPU is set";
}

void OnDevice::SetUp() {
  const Strings words = split(GetParam(), '_');
  const bool gpu = words.at(1) == "gpu";
  const auto info = find_device(words[0], gpu);
  if (info && (!gpu || info->has_clock)) {
    device = open_device(*info);
  } else if (gpu) {
    skip_for_want_of_a_gpu();
  } else {
    FAIL() << "there is no device for " << GetParam() << "; scripts/setup installs one";
  }
}

}  // namespace twinkern::test
