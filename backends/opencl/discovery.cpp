#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <limits>

#include "backends/opencl/api.hpp"
#include "backends/opencl/compiler.hpp"
#include "backends/opencl/opencl.hpp"
#include "core/system/files.hpp"

namespace twinkern::opencl {
namespace {

constexpr cl_device_info device_uuid = 0x106A;  // This is CL_DEVICE_UUID_KHR.

int compute_capability(const cl::Device& device) {
  // 0x4000 is CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, and 0x4001 is the minor version.
  std::array<cl_uint, 2> parts{};
  for (cl_device_info k = 0; k < parts.size(); ++k)
    check(clGetDeviceInfo(device(), 0x4000 + k, sizeof(cl_uint), &parts.at(k), nullptr),
          "tell its architecture");
  return static_cast<int>(10 * parts[0] + parts[1]);
}

DeviceInfo describe_device(const cl::Device& device, std::size_t index) {
  const Strings extensions = split(device.getInfo<CL_DEVICE_EXTENSIONS>(), ' ');
  const bool interpreted = platform_name(device) == "Oclgrind";
  const bool nvidia = is_nvidia(device);
  constexpr std::uint64_t unlimited = std::numeric_limits<std::uint32_t>::max();
  DeviceInfo info{.api = "opencl",
                  .selector = std::to_string(index),
                  .name = trim(device.getInfo<CL_DEVICE_NAME>()),
                  .kind = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0
                              ? DeviceKind::cpu
                              : DeviceKind::gpu,
                  .uuid = "",
                  .runtime = runtime_name(device),
                  .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                  .max_buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
                  .cache_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>(),
                  .shared_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
                  .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
                  .max_block_threads = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                  .max_block = {1, 1, 1},
                  .max_grid = {unlimited, unlimited, unlimited},
                  .has_f64 = contains(extensions, "cl_khr_fp64"),
                  .has_clock = nvidia,
                  .interpreted = interpreted,
                  .architecture = nvidia ? compute_capability(device) : 0};
  if (interpreted) info.kind = DeviceKind::emulated;
  if (info.kind == DeviceKind::gpu) {
    info.ecc = device.getInfo<CL_DEVICE_ERROR_CORRECTION_SUPPORT>() != 0;
    info.integrated = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != 0;
    // OpenCL does not say which level of cache it reports, and AMD and NVIDIA report the first.
    info.cache_understated = true;
  }
  const auto sizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  std::copy_n(sizes.begin(), std::min(sizes.size(), info.max_block.size()), info.max_block.begin());
  std::array<unsigned char, 16> uuid{};
  if (contains(extensions, "cl_khr_device_uuid") &&
      clGetDeviceInfo(device(), device_uuid, uuid.size(), uuid.data(), nullptr) == CL_SUCCESS) {
    info.uuid = format_uuid(uuid);
  }
  return info;
}

/// A container under WSL lacks WSL_DISTRO_NAME, but runs on Microsoft's Linux kernel.
bool is_under_wsl() {
  utsname names{};
  return !environment("WSL_DISTRO_NAME").empty() ||
         (uname(&names) == 0 && lower(names.release).find("microsoft") != std::string::npos);
}

}  // namespace
}  // namespace twinkern::opencl

void twinkern::add_opencl_devices(Inventory& inventory) {
  const bool user_chose = !environment("OCL_ICD_VENDORS").empty();
  const bool has_card = std::ranges::any_of(
      inventory.devices, [](const DeviceInfo& device) { return device.kind == DeviceKind::gpu; });
  const auto& devices = opencl::all_devices();
  for (std::size_t index = 0; index < devices.size(); ++index) {
    inventory.devices.push_back(opencl::describe_device(devices[index], index));
    inventory.compilers.push_back(
        {fmt::format("OpenCL on device {}", index), opencl::runtime_name(devices[index])});
  }
  const std::string hint = user_chose ? "unset OCL_ICD_VENDORS, or " : "";
  if (has_card && std::ranges::none_of(devices, opencl::is_nvidia)) {
    std::string remedy = hint + "install the driver's libnvidia-opencl.so.1";
    if (opencl::is_under_wsl()) {
      remedy = "NVIDIA has no OpenCL for WSL2, so timing both APIs on this card takes native Linux";
      if (devices.empty())
        remedy += ". To verify on the CPU, " + hint + "apt install pocl-opencl-icd";
    }
    inventory.missing.push_back({"OpenCL on the NVIDIA GPU", remedy, "opencl"});
  } else if (devices.empty()) {
    inventory.missing.push_back(
        {"OpenCL", hint + "install a driver; for the CPU: apt install pocl-opencl-icd", "opencl"});
  }
}
