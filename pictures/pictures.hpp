#pragma once

#include "core/workload/snapshot.hpp"

namespace twinkern {

/// The snapshot's values must be finite.
Image draw(const Snapshot& snapshot, const View& view);

// `to_png`, `to_vtk` and `to_collection` return a file's content, and write nothing.

std::string to_png(const Image& image);

/// Uses VTK's XML format: image data for a grid, and poly data for bodies.
std::string to_vtk(const Snapshot& snapshot);
/// Returns "vti" for a grid and "vtp" for bodies.
std::string vtk_extension(const Snapshot& snapshot);
/// Makes a ParaView collection from pairs of a time and a file's name.
std::string to_collection(const std::vector<std::pair<double, std::string>>& files);

}  // namespace twinkern
