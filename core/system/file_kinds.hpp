#pragma once

#include <string>

#include "core/system/files.hpp"

// A file's content, and not its name, tells whether twinkern may replace it.
namespace twinkern {

/// `kind` is results, report, ptx, dot, svg, png, pdf, vtk, npy or benchmark. A report must be
/// twinkern's own HTML page, and an svg must be one that Graphviz made. Gives false for anything
/// but a regular file.
bool is_file_of_kind(const Path& path, const std::string& kind);

/// Throws InputError where writing to `output` would replace one of `inputs`, or a file of another
/// kind. Links are followed. A pipe, a device or an empty file may be written to.
void require_replaceable(const Path& output, const std::string& kind,
                         const std::vector<Path>& inputs = {});

}  // namespace twinkern
