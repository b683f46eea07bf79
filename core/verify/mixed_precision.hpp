#pragma once

#include "core/results/results.hpp"

namespace twinkern {

/// A sentence for each pair file whose two sides do their arithmetic in different precisions, as
/// far as their PTX tells.
Strings mixed_precisions(const Results& results);

}  // namespace twinkern
