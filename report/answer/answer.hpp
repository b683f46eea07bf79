#pragma once

#include "report/run/index.hpp"

// These functions put a run's outcome into the sentences with which its report begins.
namespace twinkern {

/// Says whether the kernels are right, wrong or not verified.
Strings correctness_sentences(const ResultIndex& index);

/// Says which contender or setting is faster, and by how much.
Strings speed_sentences(const ResultIndex& index);

/// Gives the comparisons between contenders that the tables show.
std::vector<const Comparison*> contender_comparisons(const ResultIndex& index);

/// Gives the slower time over the faster, or 1 where the verdict names neither as faster.
double slowdown_of(const Comparison& comparison);

}  // namespace twinkern
