#pragma once

#include "core/workload/workload.hpp"

// The matched dot product: sums by blocks, then sums of those, until one is left.
namespace twinkern::sparse {

/// Adds its kernels and its buffers, and gives its launches. Throws Unsupported for a block of 1.
std::size_t plan_block_sums(Plan& plan, const Setup& setup, std::uint64_t size);

std::unique_ptr<Kernel> bind_block_sums(const Setup& setup, std::uint64_t size, Module& module,
                                        const Buffers& buffers, Buffer& x, Buffer& y,
                                        Buffer& total);

}  // namespace twinkern::sparse
