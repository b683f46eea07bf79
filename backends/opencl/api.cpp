#include "backends/opencl/api.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <tuple>

#include "backends/opencl/pocl_cache.hpp"
#include "backends/opencl/vendors.hpp"

namespace twinkern::opencl {
namespace {

std::vector<cl::Device> find_devices() {
  register_nvidia_opencl();
  provide_pocl_cache();
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> own;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
    devices.insert(devices.end(), own.begin(), own.end());
  }
  std::ranges::stable_sort(devices, {}, [](const cl::Device& device) {
    return std::tuple(!is_nvidia(device), device.getInfo<CL_DEVICE_TYPE>() != CL_DEVICE_TYPE_GPU,
                      platform_name(device));
  });
  return devices;
}

}  // namespace

std::string describe(cl_int status) {
#define TK_NAMED(code) {code, #code}
  static const std::map<cl_int, const char*> names{
      TK_NAMED(CL_DEVICE_NOT_AVAILABLE),
      TK_NAMED(CL_COMPILER_NOT_AVAILABLE),
      TK_NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
      TK_NAMED(CL_OUT_OF_RESOURCES),
      TK_NAMED(CL_OUT_OF_HOST_MEMORY),
      TK_NAMED(CL_BUILD_PROGRAM_FAILURE),
      TK_NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
      TK_NAMED(CL_INVALID_VALUE),
      TK_NAMED(CL_INVALID_COMMAND_QUEUE),
      TK_NAMED(CL_INVALID_MEM_OBJECT),
      TK_NAMED(CL_INVALID_BINARY),
      TK_NAMED(CL_INVALID_BUILD_OPTIONS),
      TK_NAMED(CL_INVALID_KERNEL_NAME),
      TK_NAMED(CL_INVALID_ARG_VALUE),
      TK_NAMED(CL_INVALID_ARG_SIZE),
      TK_NAMED(CL_INVALID_KERNEL_ARGS),
      TK_NAMED(CL_INVALID_WORK_GROUP_SIZE),
      TK_NAMED(CL_INVALID_WORK_ITEM_SIZE),
      TK_NAMED(CL_INVALID_BUFFER_SIZE),
      TK_NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
      {-9999, "an illegal access by a kernel"}};
#undef TK_NAMED
  const auto found = names.find(status);
  return fmt::format("{} ({})", found == names.end() ? "error" : found->second, status);
}

void check(cl_int status, const char* action) {
  if (status == CL_SUCCESS) return;
  throw std::runtime_error(fmt::format("OpenCL could not {}: {}", action, describe(status)));
}

const std::vector<cl::Device>& all_devices() {
  static const std::vector<cl::Device> devices = find_devices();
  return devices;
}

std::string platform_name(const cl::Device& device) {
  return cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>();
}

// The platform decides, since PoCL can also drive an NVIDIA card but neither takes nor gives PTX.
bool is_nvidia(const cl::Device& device) { return platform_name(device).starts_with("NVIDIA"); }

}  // namespace twinkern::opencl
