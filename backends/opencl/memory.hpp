#pragma once

#include "backends/opencl/queue.hpp"
#include "core/device/device.hpp"

namespace twinkern::opencl {

class ClBuffer : public Buffer {
 public:
  /// `held_bytes` is null for a part of another buffer, which takes no memory of its own.
  ClBuffer(Queue& queue, cl::Buffer memory, std::size_t bytes, std::uint64_t* held_bytes);
  ClBuffer(const ClBuffer&) = delete;
  ClBuffer& operator=(const ClBuffer&) = delete;
  ~ClBuffer() override;

  [[nodiscard]] const cl::Buffer& memory() const { return memory_; }
  [[nodiscard]] void* native() const override { return memory_(); }
  /// Gives the whole buffer that this one lies in, and its offset there. Drivers crash on
  /// sub-buffers: NVIDIA's in fills and copies of imported memory, and PoCL 3 in copies with
  /// images.
  [[nodiscard]] std::pair<cl::Buffer, std::size_t> place_in_whole() const;

  std::unique_ptr<Buffer> part(std::size_t offset, std::size_t bytes) override;
  void fill(std::uint8_t byte) override;
  void copy_from(const Buffer& source) override;

 protected:
  void write_bytes(std::size_t offset, std::span<const std::byte> from) override;
  void read_bytes(std::size_t offset, std::span<std::byte> to) override;

 private:
  Queue& queue_;
  cl::Buffer memory_;
  std::uint64_t* held_bytes_;
};

}  // namespace twinkern::opencl
