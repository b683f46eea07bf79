#include "backends/cuda/card_memory.hpp"

#include <fmt/core.h>

#include "backends/cuda/cuda.hpp"
#include "backends/cuda/memory.hpp"

namespace twinkern::cuda {
namespace {

/// The contexts stay usable after any of these failures, so the case can go on without sharing.
void require_shared(CUresult result, const char* action) {
  if (result != CUDA_SUCCESS)
    throw Unsupported(fmt::format("CUDA could not {}: {}", action, describe(result)));
}

class PhysicalMemory : public CardMemory {
 public:
  PhysicalMemory(int card, std::size_t bytes) : location_{CU_MEM_LOCATION_TYPE_DEVICE, card} {
    if (driver().create_memory == nullptr)
      throw Unsupported("this CUDA driver cannot share memory with another API");
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    properties.location = location_;
    std::size_t page = 1;
    require_shared(driver().page_size(&page, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED),
                   "tell its page size");
    bytes_ = (std::max<std::size_t>(bytes, 1) + page - 1) / page * page;
    require_shared(driver().create_memory(&handle_, bytes_, &properties, 0),
                   "allocate memory to share");
  }
  PhysicalMemory(const PhysicalMemory&) = delete;
  PhysicalMemory& operator=(const PhysicalMemory&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): the driver has started
  ~PhysicalMemory() override { driver().release_memory(handle_); }

  [[nodiscard]] std::size_t bytes() const override { return bytes_; }

  [[nodiscard]] int open_descriptor() const override {
    int descriptor = -1;
    require_shared(
        driver().export_memory(&descriptor, handle_, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0),
        "export memory");
    return descriptor;
  }

  /// The memory stays at the returned address until the result is destroyed.
  [[nodiscard]] std::shared_ptr<const CUdeviceptr> map() const {
    CUdeviceptr address = 0;
    require_shared(driver().reserve_addresses(&address, bytes_, 0, 0, 0), "reserve addresses");
    std::shared_ptr<const CUdeviceptr> mapping(new CUdeviceptr(address),
                                               [bytes = bytes_](const CUdeviceptr* mapped) {
                                                 driver().unmap(*mapped, bytes);
                                                 driver().free_addresses(*mapped, bytes);
                                                 delete mapped;
                                               });
    require_shared(driver().map(address, bytes_, 0, handle_, 0), "map shared memory");
    const CUmemAccessDesc access{location_, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    require_shared(driver().set_access(address, bytes_, &access, 1), "reach shared memory");
    return mapping;
  }

 private:
  CUmemLocation location_;
  std::size_t bytes_ = 0;
  CUmemGenericAllocationHandle handle_ = 0;
};

class MappedBuffer : public CudaBuffer {
 public:
  MappedBuffer(Queue& queue, std::shared_ptr<const CUdeviceptr> mapping, std::size_t bytes)
      : CudaBuffer(queue, *mapping, bytes), mapped_in_(queue), mapping_(std::move(mapping)) {}
  MappedBuffer(const MappedBuffer&) = delete;
  MappedBuffer& operator=(const MappedBuffer&) = delete;
  // Unlike cuMemFree, unmapping does not wait for the work that uses the memory.
  // NOLINTNEXTLINE(bugprone-exception-escape): the driver has started
  ~MappedBuffer() override { driver().synchronize(mapped_in_.stream()); }

 private:
  Queue& mapped_in_;
  std::shared_ptr<const CUdeviceptr> mapping_;
};

}  // namespace

std::unique_ptr<Buffer> map_card_memory(Queue& queue, const CardMemory& memory, std::size_t bytes) {
  queue.make_current();
  return std::make_unique<MappedBuffer>(queue, dynamic_cast<const PhysicalMemory&>(memory).map(),
                                        bytes);
}

}  // namespace twinkern::cuda

std::unique_ptr<twinkern::CardMemory> twinkern::allocate_cuda_card_memory(const DeviceInfo& info,
                                                                          std::size_t bytes) {
  return std::make_unique<cuda::PhysicalMemory>(std::stoi(info.selector), bytes);
}
