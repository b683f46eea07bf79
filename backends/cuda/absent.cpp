// This file takes the place of the CUDA back end and NVRTC in a build without CUDA's headers.
#include "backends/compilers/nvrtc.hpp"
#include "backends/cuda/cuda.hpp"

namespace twinkern {
namespace {

constexpr const char* remedy =
    "twinkern was built without CUDA's headers. Install the CUDA toolkit, or put a conda client on "
    "PATH, and run scripts/demo again";

}  // namespace

void add_cuda_devices(Inventory& inventory) {
  inventory.missing.push_back({"CUDA on a GPU", remedy, "cuda"});
}

std::unique_ptr<Device> open_cuda_device(const DeviceInfo& /*info*/) { throw Unsupported(remedy); }

std::unique_ptr<CardMemory> allocate_cuda_card_memory(const DeviceInfo& /*info*/,
                                                      std::size_t /*bytes*/) {
  throw Unsupported(remedy);
}

std::unique_ptr<Compiler> find_nvrtc(const NvrtcNeed& /*need*/) { throw Unsupported(remedy); }

std::vector<std::unique_ptr<Compiler>> find_every_nvrtc(const NvrtcNeed& /*need*/) {
  throw Unsupported(remedy);
}

std::shared_ptr<void> keep_cuda_context() { return nullptr; }

int cuda_driver_version() { throw Unsupported(remedy); }

}  // namespace twinkern
