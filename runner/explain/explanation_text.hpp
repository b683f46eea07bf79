#pragma once

#include "core/results/results.hpp"

namespace twinkern {

/// The counts are the PTX instructions of the functions that each side's kernels call.
struct CalledInstructions {
  std::uint64_t a = 0;
  std::uint64_t b = 0;
};

/// Each sentence states the figures that it rests on, which the report's tables also show.
Strings put_into_words(const Explanation& explanation, const CaseResult& a, const CaseResult& b,
                       const CalledInstructions& called = {});

}  // namespace twinkern
