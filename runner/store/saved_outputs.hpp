#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

/// --save-outputs puts the arrays of one case into this folder.
Path saved_outputs_folder(const CaseSpec& spec);

/// Throws InputError where saving the outputs could replace a data file of the case, or a file that
/// is no array. An `expect` file that was replaced by the output would pass from then on.
void require_outputs_savable(const CaseSpec& spec, const Plan& plan);

}  // namespace twinkern
