#pragma once

#include <stdexcept>

#include "core/device/device.hpp"

namespace twinkern {

/// ImageMemory has a layout of the device's own, so only kernels and copies reach it.
class ImageMemory : public Buffer {
 public:
  using Buffer::Buffer;
  void fill(std::uint8_t /*byte*/) final { refuse(); }

 protected:
  void write_bytes(std::size_t /*offset*/, std::span<const std::byte> /*from*/) final { refuse(); }
  void read_bytes(std::size_t /*offset*/, std::span<std::byte> /*to*/) final { refuse(); }

 private:
  [[noreturn]] static void refuse() {
    throw std::logic_error("an image is reached only through copies");
  }
};

}  // namespace twinkern
