#pragma once

#include "backends/cuda/queue.hpp"
#include "core/device/device.hpp"

namespace twinkern::cuda {

class CudaBuffer : public Buffer {
 public:
  CudaBuffer(Queue& queue, std::size_t bytes);
  /// Wraps memory that the buffer does not own: a module's variable, or part of another buffer.
  CudaBuffer(Queue& queue, CUdeviceptr address, std::size_t bytes)
      : Buffer(bytes), queue_(queue), address_(address), is_owned_(false) {}
  CudaBuffer(const CudaBuffer&) = delete;
  CudaBuffer& operator=(const CudaBuffer&) = delete;
  ~CudaBuffer() override;

  [[nodiscard]] CUdeviceptr address() const { return address_; }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): libraries take a device address as a pointer
  [[nodiscard]] void* native() const override { return reinterpret_cast<void*>(address_); }

  std::unique_ptr<Buffer> part(std::size_t offset, std::size_t bytes) override {
    require_range(offset, bytes);
    return std::make_unique<CudaBuffer>(queue_, address_ + offset, bytes);
  }
  void fill(std::uint8_t byte) override;
  void copy_from(const Buffer& source) override;

 protected:
  void write_bytes(std::size_t offset, std::span<const std::byte> from) override;
  void read_bytes(std::size_t offset, std::span<std::byte> to) override;

 private:
  Queue& queue_;
  CUdeviceptr address_ = 0;
  bool is_owned_ = true;
};

PinnedMemory pinned_memory(const Queue& queue, std::size_t bytes);

}  // namespace twinkern::cuda
