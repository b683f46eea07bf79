#pragma once

#include "backends/cuda/queue.hpp"
#include "core/device/device.hpp"

namespace twinkern::cuda {

/// Maps memory that `allocate_cuda_card_memory` gave. Throws Unsupported where the driver refuses.
std::unique_ptr<Buffer> map_card_memory(Queue& queue, const CardMemory& memory, std::size_t bytes);

}  // namespace twinkern::cuda
