#pragma once

#include "core/device/device.hpp"

namespace twinkern {

class HostBuffer : public Buffer {
 public:
  /// Throws Unsupported where the host has too little memory.
  explicit HostBuffer(std::size_t bytes);
  /// The buffer does not own this memory.
  explicit HostBuffer(std::span<std::byte> memory) : Buffer(memory.size()), data_(memory.data()) {}

  [[nodiscard]] std::span<std::byte> memory() const { return {data_, bytes()}; }
  [[nodiscard]] void* native() const override { return data_; }
  std::unique_ptr<Buffer> part(std::size_t offset, std::size_t bytes) override;
  void fill(std::uint8_t byte) override;
  void copy_from(const Buffer& source) override;

 protected:
  void write_bytes(std::size_t offset, std::span<const std::byte> from) override;
  void read_bytes(std::size_t offset, std::span<std::byte> to) override;

 private:
  std::shared_ptr<std::byte> owned_;
  std::byte* data_;
};

}  // namespace twinkern
