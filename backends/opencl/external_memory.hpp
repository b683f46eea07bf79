#pragma once

#include "backends/opencl/api.hpp"
#include "core/device/device.hpp"

namespace twinkern::opencl {

/// Gives the whole memory as a buffer of the context, by cl_khr_external_memory. Throws
/// Unsupported where the driver or the loader cannot do that.
cl::Buffer import_card_memory(const cl::Context& context, const cl::Device& device,
                              const CardMemory& memory);

}  // namespace twinkern::opencl
