#pragma once

#include <vector>

#include "core/util/text.hpp"
#include "core/workload/matrix_facts.hpp"

namespace twinkern {

/// Returns the facts of each matrix in these files, folders and generators. Only one matrix is in
/// memory at a time. Throws InputError.
std::vector<MatrixFacts> survey_matrices(const Strings& names);

}  // namespace twinkern
