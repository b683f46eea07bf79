#pragma once

#include <vector>

#include "core/matrix_facts.hpp"
#include "core/text.hpp"

namespace twinkern {

/// Reads files, folders and generators, one matrix at a time. Throws InputError.
std::vector<MatrixFacts> survey_matrices(const Strings& names);

}  // namespace twinkern
