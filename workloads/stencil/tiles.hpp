#pragma once

#include "workloads/fusion.hpp"

// The tiles of a model whose tuned kernel takes `fuse` and `planes`.
namespace twinkern::stencil {

Tile tile_of(const Setup& setup, std::int64_t steps);
/// Fills in `fuse` and `planes`.
void settle_fusion(Setup& setup);
/// Throws Unsupported where no kernel can take them.
void define_fusion(Program& program, const Setup& setup);

}  // namespace twinkern::stencil
