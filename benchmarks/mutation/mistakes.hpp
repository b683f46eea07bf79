#pragma once

#include <cstdint>

#include "benchmarks/mutation/corpus.hpp"

namespace twinkern::mutation {

/// One token of a side's source, and what stands in its place.
struct Mistake {
  std::string kind;
  std::size_t side = 0;
  std::size_t offset = 0;
  std::string token;
  std::string replacement;
};

/// Every mistake that may be made in the pair's kernels, in a seeded order in which the kinds are
/// equally likely to come next, however many places each has.
std::vector<Mistake> possible_mistakes(const Pair& pair, std::uint64_t seed);

std::string mistaken_source(const Pair& pair, const Mistake& mistake);
/// "heat: kernels/stencils.cl:21:40: '+' became '-' (operator)"
std::string describe(const Pair& pair, const Mistake& mistake);

}  // namespace twinkern::mutation
