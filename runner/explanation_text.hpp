#pragma once

#include "core/results.hpp"

namespace twinkern {

/// A few plain sentences. Each gives the figures that it rests on, which the report's tables show.
Strings put_into_words(const Explanation& explanation, const CaseResult& cuda,
                       const CaseResult& opencl);

}  // namespace twinkern
