#pragma once

#include <optional>
#include <string>

#include "core/device/compiler.hpp"
#include "core/device/device_info.hpp"
#include "core/system/files.hpp"

// NVIDIA's driver assembles PTX when it loads it, and OpenCL has no call that hands the result out.
// Both APIs leave it in the driver's cache, whose layout is not documented. So whatever does not
// look as expected counts as not found.
namespace twinkern {

/// Has the drivers that start later keep their cache within twinkern's, unless the user has named
/// a folder for it.
void use_own_driver_cache();

/// Gives the code's PTX with a last line of comment that stands for the device, its driver and the
/// assembler's options. Only one entry of the cache can then hold that text.
std::string ptx_for_driver(const Code& code, const DeviceInfo& device);

/// Gives the cubin that the driver made of this text, or nothing where the cache does not have it.
std::optional<std::string> find_driver_cubin(const std::string& ptx,
                                             const Path& cache = environment("CUDA_CACHE_PATH"));

}  // namespace twinkern
