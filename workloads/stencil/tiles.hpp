#pragma once

#include "workloads/fusion.hpp"

// These functions serve a model whose tuned kernel has the parameters `fuse` and `planes`.
namespace twinkern::stencil {

Tile tile_of(const Setup& setup, std::int64_t steps);
/// Fills in the defaults of `fuse` and `planes`.
void settle_fusion(Setup& setup);
/// Throws Unsupported if the kernel cannot run with the setup's `fuse`, `planes`, block and ranks.
void define_fusion(Program& program, const Setup& setup);

}  // namespace twinkern::stencil
