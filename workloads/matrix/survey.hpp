#pragma once

#include <vector>

#include "core/util/text.hpp"
#include "core/workload/matrix_facts.hpp"

namespace twinkern {

/// Reads files, folders and generators, one matrix at a time. Throws InputError.
std::vector<MatrixFacts> survey_matrices(const Strings& names);

}  // namespace twinkern
