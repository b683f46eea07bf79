#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/util/random.hpp"

namespace twinkern {

/// Returns about `wanted` sorted indices below `count`: the first few, the last few and random
/// ones. Returns all indices if `wanted` is at least `count`.
inline std::vector<std::size_t> sample_of(std::size_t count, std::size_t wanted,
                                          std::uint64_t seed) {
  constexpr std::size_t edge = 8;
  std::vector<std::size_t> indices(std::min(count, wanted));
  std::iota(indices.begin(), indices.end(), 0);
  if (wanted >= count) return indices;
  for (std::size_t i = edge; i < wanted; ++i)
    indices[i] = i < 2 * edge ? count - 1 - (i - edge) : random_bits(seed, i) % count;
  std::ranges::sort(indices);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
  return indices;
}

}  // namespace twinkern
