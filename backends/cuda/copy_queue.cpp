#include "backends/cuda/copy_queue.hpp"

#include "backends/cuda/memory.hpp"

namespace twinkern::cuda {

namespace {

class CudaCopies : public CopyQueue {
 public:
  explicit CudaCopies(const Queue& queue)
      : queue_(queue),
        stream_(nullptr, driver().destroy_stream),
        reached_(nullptr, driver().destroy_event) {
    queue.make_current();
    CUstream stream = nullptr;
    check(driver().create_stream(&stream, CU_STREAM_NON_BLOCKING), "create a stream");
    stream_.reset(stream);
    CUevent event = nullptr;
    check(driver().create_event(&event, CU_EVENT_DISABLE_TIMING), "create an event");
    reached_.reset(event);
  }
  CudaCopies(const CudaCopies&) = delete;
  CudaCopies& operator=(const CudaCopies&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): the driver has started
  ~CudaCopies() override { driver().synchronize(stream()); }

  void follow() override {
    check(driver().record_event(reached_.get(), queue_.stream()), "record an event");
    check(driver().wait_event(stream(), reached_.get(), 0), "wait for an event");
  }

  void read(Buffer& from, std::span<std::byte> to) override {
    if (to.empty()) return;
    check(driver().download(to.data(), address_of(from), to.size(), stream()), "read a buffer");
  }

  void write(Buffer& to, std::span<const std::byte> from) override {
    if (from.empty()) return;
    check(driver().upload(address_of(to), from.data(), from.size(), stream()), "write a buffer");
  }

  void finish() override { check(driver().synchronize(stream()), "finish its copies"); }

 private:
  static CUdeviceptr address_of(Buffer& buffer) {
    return dynamic_cast<CudaBuffer&>(buffer).address();
  }

  [[nodiscard]] CUstream stream() const {
    queue_.make_current();
    return stream_.get();
  }

  const Queue& queue_;
  Owned<CUstream> stream_;
  Owned<CUevent> reached_;
};

}  // namespace

std::unique_ptr<CopyQueue> make_copy_queue(const Queue& queue) {
  return std::make_unique<CudaCopies>(queue);
}

}  // namespace twinkern::cuda
