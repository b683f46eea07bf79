#include "backends/cuda/memory.hpp"

#include <fmt/core.h>

#include "backends/cuda/textures.hpp"

namespace twinkern::cuda {

CudaBuffer::CudaBuffer(Queue& queue, std::size_t bytes) : Buffer(bytes), queue_(queue) {
  queue.make_current();
  const CUresult result = driver().allocate(&address_, std::max<std::size_t>(bytes, 1));
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    throw Unsupported(fmt::format("cannot allocate {}; the device has {} free",
                                  format_bytes(static_cast<double>(bytes)),
                                  format_bytes(static_cast<double>(queue.free_bytes()))));
  }
  check(result, "allocate memory");
}

// NOLINTNEXTLINE(bugprone-exception-escape): the driver has started
CudaBuffer::~CudaBuffer() {
  queue_.make_current();
  if (is_owned_) driver().free(address_);
}

void CudaBuffer::fill(std::uint8_t byte) {
  queue_.record_event();
  check(driver().fill(address_, byte, bytes(), queue_.stream()), "fill a buffer");
  queue_.record_event();
}

void CudaBuffer::copy_from(const Buffer& source) {
  require_range(0, source.bytes());
  if (const auto* array = dynamic_cast<const CudaArray*>(&source)) return array->copy_to(*this);
  queue_.record_event();
  check(driver().copy(address_, dynamic_cast<const CudaBuffer&>(source).address_, source.bytes(),
                      queue_.stream()),
        "copy a buffer");
  queue_.record_event();
}

void CudaBuffer::write_bytes(std::size_t offset, std::span<const std::byte> from) {
  check(driver().upload(address_ + offset, from.data(), from.size(), queue_.stream()),
        "write a buffer");
  queue_.finish();
}

void CudaBuffer::read_bytes(std::size_t offset, std::span<std::byte> to) {
  check(driver().download(to.data(), address_ + offset, to.size(), queue_.stream()),
        "read a buffer");
  queue_.finish();
}

PinnedMemory pinned_memory(const Queue& queue, std::size_t bytes) {
  queue.make_current();
  void* memory = nullptr;
  const CUresult result = driver().allocate_pinned(&memory, bytes);
  if (result == CUDA_ERROR_OUT_OF_MEMORY)
    throw Unsupported("cannot pin " + format_bytes(static_cast<double>(bytes)));
  check(result, "pin host memory");
  return {static_cast<std::byte*>(memory), [&queue](std::byte* pinned) {
            queue.make_current();
            driver().free_pinned(pinned);
          }};
}

}  // namespace twinkern::cuda
