#pragma once

#include "backends/cuda/queue.hpp"
#include "core/device/device.hpp"

namespace twinkern::cuda {

/// A second stream in the queue's context.
std::unique_ptr<CopyQueue> copy_queue_beside(const Queue& queue);

}  // namespace twinkern::cuda
