#pragma once

#include <functional>

#include "backends/opencl/api.hpp"
#include "core/device/signature.hpp"

namespace twinkern::opencl {

/// Compiles a program with this text at its end, and with argument information or without.
using Build = std::function<cl::Program(const std::string& addition, bool with_information)>;

/// Of a program that is known to compile. Nothing, where the driver does not tell.
std::optional<std::vector<Signature>> read_signatures(const cl::Device& device, const Build& build);

}  // namespace twinkern::opencl
