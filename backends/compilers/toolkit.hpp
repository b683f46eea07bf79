#pragma once

#include <vector>

#include "backends/compilers/external.hpp"

namespace twinkern {

/// The folders that the user's environment names as CUDA toolkits, then the usual ones; or only
/// `toolkit`, where that is given. An empty one stands for the system's search paths.
std::vector<Path> toolkit_roots(const Path& toolkit = {});

/// Every copy of a toolkit's program, in order of preference: that which TWINKERN_<NAME> names,
/// else those under the roots and on PATH. Throws Unsupported, with the remedy, where there is
/// none. With `toolkit`, only the one in there.
std::vector<ExternalCompiler> find_toolkit_programs(const std::string& name,
                                                    const Path& toolkit = {});

/// Throws Unsupported where a compiler of this version, "12.9" or "12.9.86", makes PTX that the
/// driver refuses. The driver's version is 13000 for CUDA 13.0.
void require_driver_reads(const std::string& compiler, const std::string& version,
                          int driver_version);

/// Those of `find_toolkit_programs` whose PTX the driver reads, where its version is given.
std::vector<ExternalCompiler> find_toolkit_compilers(const std::string& name, const Path& toolkit,
                                                     std::optional<int> driver_version);

}  // namespace twinkern
