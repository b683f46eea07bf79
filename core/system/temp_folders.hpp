#pragma once

#include <cstdint>
#include <string>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

// Where each TempFolder is made, and how those of a killed process are removed.
namespace twinkern {

/// Whether the path passes through a shell, and through a list of options, as it is.
bool is_plain_path(const Path& path);

/// Whether a file of this size can be written in the folder now. Unlike the free space that a file
/// system reports, this heeds quotas and `ulimit -f`. Where it cannot, `errno` has the cause.
bool has_room(const Path& folder, std::uint64_t bytes);

/// Whether the folder has a plain path and room for a compiler, and code can be loaded from it.
bool suits_compilers(const Path& folder);

/// Throws MachineFault where the folder has too little room for a compiler. A compiler that fails
/// for that reason ends like one that refuses its source.
void require_room_to_compile(const Path& folder);

/// How the path of every TempFolder of this process begins, one for each place that it may use.
Strings own_temp_prefixes();

/// Removes the temporary folders whose process has ended.
void remove_abandoned_temp_folders();

}  // namespace twinkern
