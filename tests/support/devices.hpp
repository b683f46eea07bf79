#pragma once

#include <gtest/gtest.h>

#include "backends/registry.hpp"
#include "core/device/device.hpp"

namespace twinkern::test {

/// Returns the API's first device that is a GPU, or that is not one. Oclgrind is never returned.
std::optional<DeviceInfo> find_device(const std::string& api, bool gpu);

/// Skips the running test, or fails it where TWINKERN_REQUIRE_GPU is set.
void skip_for_want_of_a_gpu();

/// The test's parameter is "cuda_emulator", "opencl_cpu", "cuda_gpu" or "opencl_gpu".
class OnDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  template <class T>
  std::unique_ptr<Buffer> holding(const std::vector<T>& values) {
    auto buffer = device->allocate(values.size() * sizeof(T));
    buffer->write(values);
    return buffer;
  }

  std::unique_ptr<Device> device;
};

inline std::string name_by_parameter(const testing::TestParamInfo<std::string>& info) {
  return info.param;
}

}  // namespace twinkern::test

// CTest gives the label gpu to the tests whose names begin with Gpu.
#define ON_EVERY_BACK_END(Suite)                                                       \
  INSTANTIATE_TEST_SUITE_P(Cpu, Suite, testing::Values("cuda_emulator", "opencl_cpu"), \
                           name_by_parameter);                                         \
  INSTANTIATE_TEST_SUITE_P(Gpu, Suite, testing::Values("cuda_gpu", "opencl_gpu"), name_by_parameter)
