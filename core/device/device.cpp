#include "core/device/device.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace twinkern {

void Buffer::require_range(std::size_t offset, std::size_t count) const {
  if (offset <= bytes_ && count <= bytes_ - offset) return;
  throw std::out_of_range(
      fmt::format("{} bytes at offset {} lie outside a buffer of {}", count, offset, bytes_));
}

std::unique_ptr<Buffer> Buffer::part(std::size_t /*offset*/, std::size_t /*bytes*/) {
  throw std::logic_error("this buffer has no parts");
}

void Kernel::set_first(const Scalar& /*value*/) {
  throw std::logic_error("this operation has no argument to set");
}

std::unique_ptr<Buffer> Module::image(const TextureLayout& /*layout*/) {
  throw Unsupported("this device has no images");
}

Algebra& Module::algebra() { throw Unsupported("this baseline needs an NVIDIA GPU"); }

Device& Module::device() { throw std::logic_error("this module has no device"); }

std::unique_ptr<Buffer> Device::import_memory(const CardMemory& /*memory*/, std::size_t /*bytes*/) {
  throw Unsupported(api_title(info_.api) + " cannot work on another API's memory");
}

std::unique_ptr<CopyQueue> Device::open_copy_queue() {
  struct AtOnce : CopyQueue {
    void follow() override {}
    void read(Buffer& from, std::span<std::byte> to) override { from.read_into(to); }
    void write(Buffer& to, std::span<const std::byte> from) override { to.write_from(from); }
    void finish() override {}
  };
  return std::make_unique<AtOnce>();
}

std::size_t Launch::shared_bytes() const {
  std::size_t total = 0;
  for (const Argument& argument : arguments) {
    if (const auto* shared = std::get_if<SharedBytes>(&argument)) total += shared->bytes;
  }
  return total;
}

}  // namespace twinkern
