#pragma once

#include "core/results/results.hpp"

namespace twinkern {

/// The PTX instructions of the functions that each side's kernels call.
struct CalledInstructions {
  std::uint64_t a = 0;
  std::uint64_t b = 0;
};

/// A few plain sentences. Each gives the figures that it rests on, which the report's tables show.
Strings put_into_words(const Explanation& explanation, const CaseResult& a, const CaseResult& b,
                       const CalledInstructions& called = {});

}  // namespace twinkern
