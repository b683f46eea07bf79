#include "backends/registry.hpp"

#include <cstdlib>

#include "backends/binary_tools.hpp"
#include "backends/compilers/clang.hpp"
#include "backends/compilers/nvrtc.hpp"
#include "backends/cuda/cuda.hpp"
#include "backends/cuda/nvml.hpp"
#include "backends/host/device.hpp"
#include "backends/opencl/opencl.hpp"

namespace twinkern {
namespace {

/// NVIDIA's OpenCL understates the cache (4 MiB of an H100's 50), and gives no f64 rate, so CUDA's
/// figures are taken.
void share_cuda_figures(std::vector<DeviceInfo>& devices) {
  for (DeviceInfo& device : devices) {
    for (const DeviceInfo& other : devices) {
      if (other.api == "cuda" && same_hardware(device, other)) {
        device.cache_bytes = other.cache_bytes;
        device.cache_understated = false;
        device.integrated = other.integrated;
        device.exclusive = other.exclusive;
        device.card_uuid = other.card_uuid;
        device.f64_to_f32 = other.f64_to_f32;
      }
    }
  }
}

void add_old_architectures(Inventory& inventory) {
  const std::string purpose = "compute_60 and compute_70";
  try {
    inventory.compilers.push_back({purpose, find_nvrtc({60})->producer()});
  } catch (const Unsupported&) {
    inventory.missing.push_back({purpose + " without retargeting",
                                 "it needs CUDA 12; scripts/setup fetches it with a conda client, "
                                 "and --toolkit names one"});
  }
}

void add_listing_compiler(Inventory& inventory) {
  const std::string purpose = "PTX of OpenCL kernels that run on the CPU";
  try {
    inventory.compilers.push_back({purpose, find_clang(Language::opencl)->producer()});
  } catch (const Unsupported& error) {
    inventory.missing.push_back({purpose, error.what()});
  }
}

std::vector<Backend>& registered_backends() {
  static std::vector<Backend> all{cuda_backend(), opencl_backend()};
  return all;
}

}  // namespace

const std::vector<Backend>& backends() { return registered_backends(); }

void register_backend(Backend backend) { registered_backends().push_back(std::move(backend)); }

Strings api_names() { return names_in(backends()); }

const Backend& find_backend(const std::string& api) {
  const auto found = std::ranges::find(backends(), api, &Backend::name);
  if (found == backends().end()) throw InputError(unknown_name("API", api, api_names()));
  return *found;
}

const Backend& backend_for(Language language) {
  return *std::ranges::find_if(backends(),
                               [&](const Backend& each) { return each.compiles(language); });
}

Inventory take_inventory() {
  Inventory inventory;
  for (const Backend& backend : backends()) backend.add_devices(inventory);
  share_cuda_figures(inventory.devices);
  add_listing_compiler(inventory);
  add_old_architectures(inventory);
  add_binary_tools(inventory);
  return inventory;
}

Inventory inventory_of(const std::string& api) {
  Inventory inventory;
  find_backend(api).add_devices(inventory);
  return inventory;
}

bool compiles_for(const DeviceInfo& candidate, const DeviceInfo& runtime, Language language) {
  return same_hardware(candidate, runtime) && find_backend(candidate.api).compiles(language);
}

std::shared_ptr<void> keep_callers_context(const DeviceInfo& info) {
  return info.api == "cuda" && info.kind == DeviceKind::gpu ? keep_cuda_context() : nullptr;
}

std::unique_ptr<Device> open_device(const DeviceInfo& info) {
  return info.api == host_api ? open_host_device(info) : find_backend(info.api).open(info);
}

Strings other_programs(const DeviceInfo& device) { return nvml_other_programs(device); }

// An idle H200's bus carries 1 to 12 MB/s, and one copy 55 GB/s.
bool is_bus_busy(const DeviceInfo& device) { return nvml_bus_bytes_per_s(device) > 100e6; }

// NVIDIA's driver gives a context eight channels, in both APIs. One queue uses one of them, and
// takes the same time, but a context with one channel opens and closes twice as fast.
void prefer_single_queue_contexts() { setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0); }

}  // namespace twinkern
