#include "backends/opencl/memory.hpp"

#include <algorithm>

#include "backends/opencl/images.hpp"

namespace twinkern::opencl {

std::pair<cl::Buffer, std::size_t> ClBuffer::place_in_whole() const {
  cl_mem parent = nullptr;
  check(clGetMemObjectInfo(memory_(), CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem),
                           static_cast<void*>(&parent), nullptr),
        "describe a buffer");
  if (parent == nullptr) return {memory_, 0};
  return {cl::Buffer(parent, true), memory_.getInfo<CL_MEM_OFFSET>()};
}

ClBuffer::ClBuffer(Queue& queue, cl::Buffer memory, std::size_t bytes, std::uint64_t* held_bytes)
    : Buffer(bytes), queue_(queue), memory_(std::move(memory)), held_bytes_(held_bytes) {
  if (held_bytes_ != nullptr) *held_bytes_ += bytes;
}

ClBuffer::~ClBuffer() {
  if (held_bytes_ != nullptr) *held_bytes_ -= bytes();
}

std::unique_ptr<Buffer> ClBuffer::part(std::size_t offset, std::size_t bytes) {
  require_range(offset, bytes);
  const cl_buffer_region region{offset, bytes};
  cl_int status = CL_SUCCESS;
  cl::Buffer part =
      memory_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  if (status == CL_MISALIGNED_SUB_BUFFER_OFFSET) {
    const cl::Device device = queue_.get().getInfo<CL_QUEUE_DEVICE>();
    throw Unsupported("the OpenCL device begins a sub-buffer only at a multiple of " +
                      std::to_string(device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8) +
                      " bytes");
  }
  check(status, "make a sub-buffer");
  return std::make_unique<ClBuffer>(queue_, std::move(part), region.size, nullptr);
}

void ClBuffer::fill(std::uint8_t byte) {
  if (bytes() == 0) return;
  // NVIDIA's fill hangs or faults where it reaches 2 GiB, so the rest is copied from the start.
  const std::size_t piece = std::min(bytes(), std::size_t{1} << 30U);
  const auto [whole, start] = place_in_whole();
  check(queue_.get().enqueueFillBuffer(whole, byte, start, piece, nullptr, queue_.next_event()),
        "fill a buffer");
  for (std::size_t first = piece; first < bytes(); first += piece) {
    check(queue_.get().enqueueCopyBuffer(whole, whole, start, start + first,
                                         std::min(piece, bytes() - first), nullptr,
                                         queue_.next_event()),
          "fill a buffer");
  }
}

void ClBuffer::copy_from(const Buffer& source) {
  require_range(0, source.bytes());
  if (const auto* image = dynamic_cast<const ClImage*>(&source)) return image->copy_to(*this);
  const auto [from, from_start] = dynamic_cast<const ClBuffer&>(source).place_in_whole();
  const auto [to, to_start] = place_in_whole();
  check(queue_.get().enqueueCopyBuffer(from, to, from_start, to_start, source.bytes(), nullptr,
                                       queue_.next_event()),
        "copy a buffer");
}

void ClBuffer::write_bytes(std::size_t offset, std::span<const std::byte> from) {
  check(queue_.get().enqueueWriteBuffer(memory_, CL_TRUE, offset, from.size(), from.data()),
        "write a buffer");
  queue_.finish();
}

void ClBuffer::read_bytes(std::size_t offset, std::span<std::byte> to) {
  check(queue_.get().enqueueReadBuffer(memory_, CL_TRUE, offset, to.size(), to.data()),
        "read a buffer");
}

}  // namespace twinkern::opencl
