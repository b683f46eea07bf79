#pragma once

#include "core/system/files.hpp"

namespace twinkern::opencl {

/// PoCL offers no device where it cannot make its cache folder, and aborts where that is full. This
/// gives it a temporary folder in such a case. It must precede the first OpenCL call.
void provide_pocl_cache();

/// Returns PoCL's cache folder, or the nearest folder above it that exists.
Path nearest_pocl_cache();

}  // namespace twinkern::opencl
