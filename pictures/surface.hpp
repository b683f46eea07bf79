#pragma once

#include "core/workload/snapshot.hpp"

namespace twinkern {

/// Draws the region in which the field is above 1/2, lit and seen from above one corner.
Image draw_surface(const Dim3& grid, const Field& field, std::size_t side);

}  // namespace twinkern
