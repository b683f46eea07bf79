#pragma once

#include "core/workload/workload.hpp"

// The matched dot product sums each block, and then sums those sums, until one value is left.
namespace twinkern::sparse {

/// Adds kernels and buffers to the plan, and returns the number of launches. Throws Unsupported for
/// a block of one thread.
std::size_t plan_block_sums(Plan& plan, const Setup& setup, std::uint64_t size);

std::unique_ptr<Kernel> bind_block_sums(const Setup& setup, std::uint64_t size, Module& module,
                                        const Buffers& buffers, Buffer& x, Buffer& y,
                                        Buffer& total);

}  // namespace twinkern::sparse
