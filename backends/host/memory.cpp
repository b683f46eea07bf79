#include "backends/host/memory.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>

#include "core/system/host.hpp"

namespace twinkern {
namespace {

std::shared_ptr<std::byte> allocate_on_host(std::size_t bytes) {
  constexpr std::size_t alignment = 256;  // CUDA aligns its allocations to 256 bytes.
  const std::uint64_t available = host_available_bytes();
  if (void* memory = bytes <= available
                         ? std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment)
                         : nullptr)
    return {static_cast<std::byte*>(memory), std::free};
  throw Unsupported(fmt::format("cannot allocate {}; the host has {} free",
                                format_bytes(static_cast<double>(bytes)),
                                format_bytes(static_cast<double>(available))));
}

}  // namespace

HostBuffer::HostBuffer(std::size_t bytes)
    : Buffer(bytes), owned_(allocate_on_host(bytes)), data_(owned_.get()) {}

std::unique_ptr<Buffer> HostBuffer::part(std::size_t offset, std::size_t bytes) {
  require_range(offset, bytes);
  return std::make_unique<HostBuffer>(memory().subspan(offset, bytes));
}

void HostBuffer::fill(std::uint8_t byte) { std::memset(data_, byte, bytes()); }

void HostBuffer::copy_from(const Buffer& source) {
  write_from(dynamic_cast<const HostBuffer&>(source).memory());
}

void HostBuffer::write_bytes(std::size_t offset, std::span<const std::byte> from) {
  std::memcpy(data_ + offset, from.data(), from.size());
}

void HostBuffer::read_bytes(std::size_t offset, std::span<std::byte> to) {
  std::memcpy(to.data(), data_ + offset, to.size());
}

}  // namespace twinkern
