#pragma once

#include "backends/cuda/queue.hpp"
#include "core/device/device.hpp"

namespace twinkern::cuda {

/// Creates a second stream in the queue's context. The queue must outlive the result.
std::unique_ptr<CopyQueue> make_copy_queue(const Queue& queue);

}  // namespace twinkern::cuda
