#pragma once

#include "backends/opencl/queue.hpp"
#include "core/device/device.hpp"

namespace twinkern::opencl {

/// A second queue on the same device, in the same context.
std::unique_ptr<CopyQueue> copy_queue_beside(const Queue& queue);

}  // namespace twinkern::opencl
