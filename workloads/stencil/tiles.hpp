#pragma once

#include "workloads/fusion.hpp"
#include "workloads/stencil/shape.hpp"

// These functions cut a grid into the cells that the tuned kernels' threads and blocks take.
namespace twinkern::stencil {

/// Fills in the defaults of the diffusion's `fuse`, `columns` and `planes`.
void settle_fusion(Setup& setup);
/// Throws Unsupported if the kernel cannot run with the setup's parameters, block and ranks.
void define_fusion(Program& program, const Setup& setup);
/// Gives the blocks along x and y of a pass that takes several steps.
std::array<std::uint64_t, 2> fused_tiles(const Setup& setup, const Shape& shape);

/// Fills in the defaults of the phase field's `columns`, `rows` and `planes`.
void settle_patches(Setup& setup);

}  // namespace twinkern::stencil
