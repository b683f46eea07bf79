#pragma once

#include "core/device/algebra.hpp"
#include "core/workload/workload.hpp"

// The `tensor` SGEMM splits each f32 value into three bf16 parts, for the tensor cores.
namespace twinkern::gemm {

inline constexpr Dim3 tensor_block{128, 1, 1};

/// Sets the plan's program, and adds the buffers of the parts. Throws Unsupported for a device
/// without such tensor cores, and for any other block than `tensor_block`.
void plan_tensor(Plan& plan, const Setup& setup, const Gemm& product);

std::unique_ptr<Kernel> bind_tensor(Module& module, const Gemm& product, const Buffers& buffers);

}  // namespace twinkern::gemm
