#pragma once

#include <cstdint>
#include <string>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

// The functions here choose where each TempFolder is made, and remove those of killed processes.
namespace twinkern {

/// Tells whether the path passes unchanged through a shell, and through a list of options.
bool is_plain_path(const Path& path);

/// Tells whether a file of this size can be written in the folder now. Unlike the free space that a
/// file system reports, the answer heeds quotas and `ulimit -f`. After false, `errno` has the
/// cause.
bool has_room(const Path& folder, std::uint64_t bytes);

/// Tells whether the folder has a plain path and room for a compiler, and code can be loaded from
/// it.
bool suits_compilers(const Path& folder);

/// Throws MachineFault where the folder has too little room for a compiler. A compiler that fails
/// for that reason ends like one that refuses its source.
void require_room_to_compile(const Path& folder);

/// Gives how the paths of this process's TempFolders begin, with one prefix for each place that it
/// may use.
Strings own_temp_prefixes();

/// Removes the temporary folders whose process has ended.
void remove_abandoned_temp_folders();

}  // namespace twinkern
