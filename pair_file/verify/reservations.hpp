#pragma once

#include "core/verify/verification.hpp"
#include "pair_file/run/output.hpp"

namespace twinkern::pair {

/// Adds to the scope what a pass does not cover, and marks a pass that covers nothing as
/// inconclusive.
void add_reservations(Verification& verification, const Outputs& outputs, bool has_twin);

/// Gives further lines that point to the file's `guesses` and `questions`, or "".
std::string hint_at_failure(const PairFile& file);

/// Adds the file's `left_out` and `untested` to a pass, its `guesses` to a failure, and its
/// `questions` to either. A question may also explain why twins differ, unless each has left what
/// its own program did in that buffer.
void add_questions(Verification& verification, const PairFile& file, const Outputs& outputs);

}  // namespace twinkern::pair
