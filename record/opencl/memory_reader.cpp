#include "record/opencl/memory_reader.hpp"

#include <algorithm>
#include <memory>

namespace twinkern::record::opencl {
namespace {

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

/// A program may release its queues before its buffers.
cl_command_queue make_queue_in(cl_context context) {
  const std::vector<cl_device_id> devices = devices_of(context);
  if (devices.empty()) return nullptr;
  return TK_NEXT(clCreateCommandQueue)(context, devices[0], 0, nullptr);
}

}  // namespace

/// A Part is what one command reads: bytes of a buffer, or whole rows of one slice of an image.
struct MemoryReader::Part {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::array<std::size_t, 3> origin{};
  std::array<std::size_t, 3> region{};

  static Part around(const Storage& storage, std::uint64_t offset, std::uint64_t bytes) {
    if (storage.sides.empty()) return {offset, bytes};
    const std::uint64_t row_bytes = storage.sides[0] * storage.texel_bytes;
    const std::uint64_t height = storage.sides.size() > 1 ? storage.sides[1] : 1;
    const std::uint64_t row = offset / row_bytes;
    const std::uint64_t rows =
        std::min((offset + bytes - 1) / row_bytes + 1 - row, height - row % height);
    return {row * row_bytes,
            rows * row_bytes,
            {0, row % height, row / height},
            {storage.sides[0], rows, 1}};
  }
};

bool MemoryReader::fetch(const Storage& storage, cl_command_queue queue, const Part& part) {
  std::string& landing = landings_.back();
  landing.resize(part.bytes);
  const bool is_image = !storage.sides.empty();
  cl_event event = nullptr;
  Owned<cl_mem> copy(nullptr, TK_NEXT(clReleaseMemObject));
  if (storage.is_hidden_from_host) {
    copy.reset(
        TK_NEXT(clCreateBuffer)(storage.context, CL_MEM_READ_WRITE, part.bytes, nullptr, nullptr));
    if (!copy) return false;
    const cl_int copied =
        is_image ? TK_NEXT(clEnqueueCopyImageToBuffer)(queue, storage.handle, copy.get(),
                                                       part.origin.data(), part.region.data(), 0, 0,
                                                       nullptr, &event)
                 : TK_NEXT(clEnqueueCopyBuffer)(queue, storage.handle, copy.get(), part.offset, 0,
                                                part.bytes, 0, nullptr, &event);
    if (copied != CL_SUCCESS || !Queues::finish(queue, event)) return false;
  }
  const cl_int status =
      is_image && !copy ? TK_NEXT(clEnqueueReadImage)(queue, storage.handle, CL_FALSE,
                                                      part.origin.data(), part.region.data(), 0, 0,
                                                      landing.data(), 0, nullptr, &event)
                        : TK_NEXT(clEnqueueReadBuffer)(queue, copy ? copy.get() : storage.handle,
                                                       CL_FALSE, copy ? 0 : part.offset, part.bytes,
                                                       landing.data(), 0, nullptr, &event);
  if (status != CL_SUCCESS) return false;
  if (Queues::finish(queue, event)) return true;
  landings_.emplace_back();
  return false;
}

bool MemoryReader::read(const Storage& storage, std::uint64_t offset, std::span<char> to) {
  ++reads_;
  cl_command_queue queue = queues_.any_of(storage.context);
  const Owned<cl_command_queue> own(queue == nullptr ? make_queue_in(storage.context) : nullptr,
                                    TK_NEXT(clReleaseCommandQueue));
  if (own) queue = own.get();
  while (!to.empty()) {
    const Part part = Part::around(storage, offset, to.size());
    if (queue == nullptr || !fetch(storage, queue, part)) return false;
    const std::size_t copied = landings_.back().copy(to.data(), to.size(), offset - part.offset);
    to = to.subspan(copied);
    offset += copied;
  }
  return true;
}

}  // namespace twinkern::record::opencl
