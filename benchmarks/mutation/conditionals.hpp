#pragma once

#include "benchmarks/mutation/corpus.hpp"

namespace twinkern::mutation {

/// For each line, the number of settings in which #if and its kin let it be compiled. A mistake in
/// a line that is left out would only waste a run.
std::vector<std::size_t> count_compiling_settings(const Strings& lines,
                                                  const std::vector<Macros>& settings);

}  // namespace twinkern::mutation
