#pragma once

#include <string>

#include "core/system/files.hpp"

// Tells by its content whether a file is one that twinkern may replace.
namespace twinkern {

/// `kind` is results, report, ptx, dot, svg, png, pdf, vtk, npy or benchmark. A report is
/// twinkern's own HTML page, and a drawing is one that Graphviz made. False for anything but a
/// regular file.
bool is_file_of_kind(const Path& path, const std::string& kind);

/// Throws InputError where writing to `output` would replace one of `inputs`, or a file of another
/// kind. Links are followed. A pipe, a device or an empty file may be written to.
void require_replaceable(const Path& output, const std::string& kind,
                         const std::vector<Path>& inputs = {});

}  // namespace twinkern
