#pragma once

#include "runner/draft/launch_guess.hpp"

namespace twinkern::draft {

/// The paths in the text are relative to `folder`, and without one they are absolute.
std::string write_draft(const Outline& outline, const LaunchGuess& launch, const Strings& includes,
                        const std::optional<Path>& folder);

}  // namespace twinkern::draft
