#pragma once

#include <deque>

#include "core/device/algebra.hpp"

namespace twinkern::test {

/// The flags say which work a device puts off for as long as its interface allows.
struct Laziness {
  bool kernels = false;
  bool copies = false;
};

/// Deferring wraps a module of the emulator, and gives its device two queues like a GPU's. Buffers
/// know nothing of the queues, so `finish` must come before a buffer's own transfers.
class Deferring : public Module, public Device {
 public:
  Deferring(Module& real, Laziness lazy) : Device(real.device().info()), real_(real), lazy_(lazy) {}

  std::unique_ptr<Kernel> bind(const Launch& launch) override {
    const std::shared_ptr<Kernel> kernel = real_.bind(launch);
    return std::make_unique<LibraryCall>([this, kernel, name = launch.kernel] {
      launches_.emplace_back(name, kernel);
      if (!lazy_.kernels) finish();
    });
  }

  Device& device() override { return *this; }
  void flush() override { flushed_ = launches_.size(); }
  void finish() override { run_up_to(launches_.size()); }
  std::unique_ptr<CopyQueue> open_copy_queue() override { return std::make_unique<Copies>(*this); }

  /// Counts the launches of the kernel that have been flushed, and that nothing has waited for.
  [[nodiscard]] int in_flight(const std::string& name) const {
    int count = 0;
    for (std::size_t i = done_; i < flushed_; ++i) count += launches_[i].first == name ? 1 : 0;
    return count;
  }

  PinnedMemory allocate_pinned(std::size_t bytes) override {
    return real_.device().allocate_pinned(bytes);
  }
  const Compiler& compiler() override { return real_.device().compiler(); }
  std::unique_ptr<Module> load(const Code& code) override { return real_.device().load(code); }
  std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
    return real_.device().allocate(bytes);
  }
  std::uint64_t free_bytes() override { return real_.device().free_bytes(); }
  double time_with_events_s(const std::function<void()>& work) override {
    return real_.device().time_with_events_s(work);
  }

 private:
  class Copies : public CopyQueue {
   public:
    explicit Copies(Deferring& device) : device_(device) {}

    void follow() override {
      waiting_.emplace_back([this, count = device_.launches_.size()] { device_.run_up_to(count); });
    }
    void read(Buffer& from, std::span<std::byte> to) override {
      add([&from, to] { from.read_into(to); });
    }
    void write(Buffer& to, std::span<const std::byte> from) override {
      add([&to, from] { to.write_from(from); });
    }
    void finish() override {
      for (; !waiting_.empty(); waiting_.pop_front()) waiting_.front()();
    }

   private:
    void add(std::function<void()> copy) {
      waiting_.push_back(std::move(copy));
      if (!device_.lazy_.copies) finish();
    }

    Deferring& device_;
    std::deque<std::function<void()>> waiting_;
  };

  void run_up_to(std::size_t count) {
    for (; done_ < count; ++done_) launches_[done_].second->enqueue();
  }

  Module& real_;
  Laziness lazy_;
  std::vector<std::pair<std::string, std::shared_ptr<Kernel>>> launches_;
  std::size_t flushed_ = 0;
  std::size_t done_ = 0;
};

}  // namespace twinkern::test
