#pragma once

#include "core/workload/snapshot.hpp"

// Each colour map takes a share from 0 to 1, and clamps any other value. The maps are paths in
// Oklab (Ottosson, 2020) along which lightness changes evenly, so they can also be read in grey.

namespace twinkern {

/// This map runs from near black through purple, red and orange to pale yellow.
Colour black_to_yellow(double share);

/// This map runs from blue through near white at 1/2 to red, with both ends equally dark.
Colour blue_to_red(double share);

/// Lightness is from 0 to 1, and the hue in degrees.
Colour from_oklch(double lightness, double chroma, double hue);

}  // namespace twinkern
