#pragma once

#include <functional>

#include "backends/opencl/api.hpp"
#include "core/device/signature.hpp"

namespace twinkern::opencl {

/// A Build compiles a program with `addition` at its end, with or without argument information.
using Build = std::function<cl::Program(const std::string& addition, bool with_information)>;

/// Returns the kernels' signatures, or nothing where the driver does not tell them. The program
/// must be known to compile.
std::optional<std::vector<Signature>> read_signatures(const cl::Device& device, const Build& build);

}  // namespace twinkern::opencl
