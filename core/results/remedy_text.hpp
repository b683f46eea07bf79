#pragma once

#include "core/results/remedy.hpp"

// The conclusion and the tables word a remedy through these functions, so that they agree.
namespace twinkern {

/// Gives "26%" or "4.2%".
std::string format_gap(double gap);
/// Gives a share in whole percent.
std::string format_share(double share);
/// Gives "sgemm.cl:23,24", with at most a few lines, and the files without their folders.
std::string short_place(const SourceCause& cause);
/// Gives "0.0% (-0.1% to 0.1%)".
std::string gap_after_text(const Trial& trial);
/// Gives a sentence on the gap before and after, and on the outputs.
std::string trial_text(const Trial& trial);
/// Gives "outputs change by 1.2e-07".
std::string output_change_text(const Trial& trial);

}  // namespace twinkern
