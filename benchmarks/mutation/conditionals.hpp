#pragma once

#include "benchmarks/mutation/corpus.hpp"

namespace twinkern::mutation {

/// Counts, for each line, the settings in which the preprocessor keeps it. A mistake in a line that
/// is left out would only waste a run.
std::vector<std::size_t> count_compiling_settings(const Strings& lines,
                                                  const std::vector<Macros>& settings);

}  // namespace twinkern::mutation
