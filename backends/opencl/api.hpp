#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <string>
#include <vector>

namespace twinkern::opencl {

/// Returns a text such as "CL_OUT_OF_RESOURCES (-5)".
std::string describe(cl_int status);
/// Throws std::runtime_error, naming the action and the error, unless `status` is success.
void check(cl_int status, const char* action);

/// Returns the devices in an order that does not depend on the loader: NVIDIA's first, then other
/// GPUs, then the rest.
const std::vector<cl::Device>& all_devices();
std::string platform_name(const cl::Device& device);
bool is_nvidia(const cl::Device& device);

}  // namespace twinkern::opencl
