#pragma once

#include "core/device/device.hpp"

namespace twinkern {

/// A SynchronousDevice has its buffers in the host's memory, and works only while it is called, so
/// there is nothing to flush or to wait for.
class SynchronousDevice : public Device {
 public:
  using Device::Device;

  std::uint64_t free_bytes() override;
  PinnedMemory allocate_pinned(std::size_t bytes) override;
  void flush() override {}
  void finish() override {}
};

/// Opens the device on which the host's baselines run. It has libraries, and no kernels.
std::unique_ptr<Device> open_host_device(const DeviceInfo& info);

}  // namespace twinkern
