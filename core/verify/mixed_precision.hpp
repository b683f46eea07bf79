#pragma once

#include "core/results/results.hpp"

namespace twinkern {

/// Gives a sentence for each two contenders of a pair file that do their arithmetic in different
/// precisions, as far as their PTX tells.
Strings mixed_precisions(const Results& results);

}  // namespace twinkern
