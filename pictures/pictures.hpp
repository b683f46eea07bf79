#pragma once

#include "core/workload/snapshot.hpp"

namespace twinkern {

/// The snapshot's values must be finite.
Image draw(const Snapshot& snapshot, const View& view);

// These give a file's content.

std::string to_png(const Image& image);

/// VTK's XML format: image data for a grid, and poly data for bodies.
std::string to_vtk(const Snapshot& snapshot);
/// "vti" or "vtp"
std::string vtk_extension(const Snapshot& snapshot);
/// ParaView's collection of files, each after its time.
std::string to_collection(const std::vector<std::pair<double, std::string>>& files);

}  // namespace twinkern
