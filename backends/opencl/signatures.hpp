#pragma once

#include <functional>

#include "backends/opencl/api.hpp"
#include "core/signature.hpp"

namespace twinkern::opencl {

/// `build` compiles a program, with the text that it is given at its end, and with argument
/// information. Nothing, where the driver keeps none.
std::optional<std::vector<Signature>> read_signatures(
    const cl::Device& device, const std::function<cl::Program(const std::string&)>& build);

}  // namespace twinkern::opencl
