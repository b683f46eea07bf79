#include "backends/host/device.hpp"

#include "backends/host/memory.hpp"
#include "backends/libraries/libraries.hpp"
#include "core/system/host.hpp"

namespace twinkern {
namespace {

class HostDevice : public SynchronousDevice {
 public:
  using SynchronousDevice::SynchronousDevice;

  const Compiler& compiler() override { throw Unsupported("the host runs only baselines"); }
  std::unique_ptr<Module> load(const Code& /*code*/) override { return host_module(); }
  std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
    return std::make_unique<HostBuffer>(bytes);
  }
  double time_with_events_s(const std::function<void()>& work) override {
    const Stopwatch watch;
    work();
    return watch.elapsed_s();
  }
};

}  // namespace

std::uint64_t SynchronousDevice::free_bytes() { return host_available_bytes(); }

PinnedMemory SynchronousDevice::allocate_pinned(std::size_t bytes) {
  const auto buffer = std::make_shared<HostBuffer>(bytes);
  return {buffer, buffer->memory().data()};
}

std::unique_ptr<Device> open_host_device(const DeviceInfo& info) {
  return std::make_unique<HostDevice>(info);
}

}  // namespace twinkern
