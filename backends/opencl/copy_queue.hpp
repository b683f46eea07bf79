#pragma once

#include "backends/opencl/queue.hpp"
#include "core/device/device.hpp"

namespace twinkern::opencl {

/// Creates a second queue on the same device and context. `queue` must outlive the result.
std::unique_ptr<CopyQueue> make_copy_queue(const Queue& queue);

}  // namespace twinkern::opencl
