#include "backends/cuda/discovery.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "backends/compilers/nvrtc.hpp"
#include "backends/cuda/cuda.hpp"
#include "backends/cuda/nvml.hpp"

namespace twinkern::cuda {
namespace {

int architecture_of(CUdevice device) {
  return 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

std::string uuid_by(Driver::Uuid* ask, CUdevice device) {
  CUuuid uuid{};
  check(ask(&uuid, device), "identify the device");
  return format_uuid(std::bit_cast<std::array<unsigned char, 16>>(uuid));
}

DeviceInfo describe_device(int index) {
  const CUdevice device = device_at(index);
  const auto get = [&](CUdevice_attribute which) {
    return static_cast<std::uint64_t>(attribute(device, which));
  };
  std::array<char, 256> name{};
  std::size_t memory = 0;
  check(driver().device_name(name.data(), name.size() - 1, device), "name the device");
  const std::string card = uuid_by(driver().device_uuid, device);
  const std::string uuid =
      driver().instance_uuid == nullptr ? card : uuid_by(driver().instance_uuid, device);
  check(driver().device_memory(&memory, device), "tell the device's memory");
  const int version = cuda_driver_version();
  std::string runtime = fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
  if (const auto release = nvml_driver_version()) runtime += ", driver " + *release;
  return {
      .api = "cuda",
      .selector = std::to_string(index),
      .name = name.data(),
      .kind = DeviceKind::gpu,
      .uuid = uuid,
      .runtime = runtime,
      .memory_bytes = memory,
      .max_buffer_bytes = memory,
      .cache_bytes = get(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
      .shared_bytes = std::max(get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
                               get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
      .compute_units = get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .max_block_threads = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .max_block = {get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                    get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                    get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
      .max_grid = {get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X), get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                   get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
      .has_f64 = true,
      .has_clock = true,
      .architecture = architecture_of(device),
      .ecc = get(CU_DEVICE_ATTRIBUTE_ECC_ENABLED) != 0,
      .f64_to_f32 = 1 / static_cast<double>(std::max<std::uint64_t>(
                            get(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO), 1)),
      .card_uuid = card == uuid ? "" : card,
      .integrated = get(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0,
      .exclusive = get(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_EXCLUSIVE_PROCESS};
}

/// Clears a `card_uuid` that several MIG instances share, since it cannot tell which of them an
/// OpenCL device is.
void forget_shared_cards(std::vector<DeviceInfo>& devices) {
  const std::vector<DeviceInfo> found = devices;
  for (DeviceInfo& device : devices) {
    if (std::ranges::count(found, device.card_uuid, &DeviceInfo::card_uuid) > 1)
      device.card_uuid.clear();
  }
}

}  // namespace

CUdevice device_at(int index) {
  CUdevice device = 0;
  check(driver().device(&device, index), "find the device");
  return device;
}

std::unique_ptr<Compiler> compiler_for(CUdevice device) {
  return find_nvrtc({architecture_of(device), cuda_driver_version()});
}

}  // namespace twinkern::cuda

int twinkern::cuda_driver_version() {
  int version = 0;
  cuda::check(cuda::driver().version(&version), "tell its version");
  return version;
}

void twinkern::add_cuda_devices(Inventory& inventory) {
  int count = 0;
  try {
    cuda::check(cuda::driver().device_count(&count), "count its devices");
  } catch (const std::runtime_error& error) {
    inventory.missing.push_back(
        {"CUDA on a GPU", fmt::format("it needs an NVIDIA GPU and its driver ({})", error.what()),
         "cuda"});
  }
  for (int index = 0; index < count; ++index) {
    const std::string purpose = fmt::format("CUDA on device {}", index);
    try {
      inventory.devices.push_back(cuda::describe_device(index));
      inventory.compilers.push_back(
          {purpose, cuda::compiler_for(cuda::device_at(index))->producer()});
    } catch (const std::runtime_error& error) {
      inventory.missing.push_back({purpose, error.what(), "cuda"});
    }
  }
  cuda::forget_shared_cards(inventory.devices);
}
