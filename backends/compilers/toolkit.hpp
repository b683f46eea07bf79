#pragma once

#include <vector>

#include "backends/compilers/external.hpp"

namespace twinkern {

/// Returns the folders that the environment names as CUDA toolkits, then the usual folders; or only
/// `toolkit`, where that is given. An empty path stands for the system's search paths.
std::vector<Path> toolkit_roots(const Path& toolkit = {});

/// Returns every copy of a toolkit's program, in order of preference: the copy in `toolkit` if that
/// is given, else the copy that TWINKERN_<NAME> names, else the copies under `toolkit_roots` and on
/// PATH. Throws Unsupported, with the remedy, where there is none.
std::vector<ExternalCompiler> find_toolkit_programs(const std::string& name,
                                                    const Path& toolkit = {});

/// Throws Unsupported where a compiler of this version, "12.9" or "12.9.86", makes PTX that the
/// driver refuses. The driver's version is 13000 for CUDA 13.0.
void require_driver_reads(const std::string& compiler, const std::string& version,
                          int driver_version);

/// Returns the programs of `find_toolkit_programs`, without any whose PTX is too new for a driver
/// of `driver_version`. Throws Unsupported, with the remedy, where none is left.
std::vector<ExternalCompiler> find_toolkit_compilers(const std::string& name, const Path& toolkit,
                                                     std::optional<int> driver_version);

}  // namespace twinkern
