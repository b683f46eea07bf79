#include "backends/opencl/copy_queue.hpp"

namespace twinkern::opencl {

namespace {

class ClCopies : public CopyQueue {
 public:
  explicit ClCopies(const Queue& queue) : queue_(queue) {
    cl_int status = CL_SUCCESS;
    own_ = cl::CommandQueue(queue.get().getInfo<CL_QUEUE_CONTEXT>(),
                            queue.get().getInfo<CL_QUEUE_DEVICE>(), 0, &status);
    check(status, "create a queue");
  }
  ClCopies(const ClCopies&) = delete;
  ClCopies& operator=(const ClCopies&) = delete;
  ~ClCopies() override { own_.finish(); }

  void follow() override {
    std::vector<cl::Event> reached(1);
    check(queue_.get().enqueueMarkerWithWaitList(nullptr, reached.data()), "record an event");
    // One queue may wait for another's event only after that event has been flushed.
    check(queue_.get().flush(), "start its work");
    check(own_.enqueueBarrierWithWaitList(&reached), "wait for an event");
  }

  void read(Buffer& from, std::span<std::byte> to) override {
    if (to.empty()) return;
    check(own_.enqueueReadBuffer(memory_of(from), CL_FALSE, 0, to.size(), to.data()),
          "read a buffer");
    check(own_.flush(), "start a copy");
  }

  void write(Buffer& to, std::span<const std::byte> from) override {
    if (from.empty()) return;
    check(own_.enqueueWriteBuffer(memory_of(to), CL_FALSE, 0, from.size(), from.data()),
          "write a buffer");
    check(own_.flush(), "start a copy");
  }

  void finish() override { check(own_.finish(), "finish its copies"); }

 private:
  static cl::Buffer memory_of(const Buffer& buffer) {
    return cl::Buffer(static_cast<cl_mem>(buffer.native()), true);
  }

  const Queue& queue_;
  cl::CommandQueue own_;
};

}  // namespace

std::unique_ptr<CopyQueue> make_copy_queue(const Queue& queue) {
  return std::make_unique<ClCopies>(queue);
}

}  // namespace twinkern::opencl
