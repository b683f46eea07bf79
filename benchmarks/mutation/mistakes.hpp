#pragma once

#include <cstdint>

#include "benchmarks/mutation/corpus.hpp"

namespace twinkern::mutation {

/// A mistake replaces a single token, so that each mutant has one cause.
struct Mistake {
  std::string kind;
  std::size_t side = 0;
  std::size_t offset = 0;
  std::string token;
  std::string replacement;
};

/// Returns every mistake that the pair's kernels allow, in a seeded order. Each kind is equally
/// likely to come next, so that a kind with many places does not crowd out the rest.
std::vector<Mistake> possible_mistakes(const Pair& pair, std::uint64_t seed);

std::string mistaken_source(const Pair& pair, const Mistake& mistake);
/// The text gives the place as a compiler would, so that an editor can open it:
/// "heat: kernels/stencils.cl:21:40: '+' became '-' (operator)"
std::string describe(const Pair& pair, const Mistake& mistake);

}  // namespace twinkern::mutation
