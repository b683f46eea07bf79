#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/system/files.hpp"

// The cache holds compiled code under code/, and the runs without -o under runs/.
namespace twinkern {

/// Gives nothing where the entry is missing, damaged or unreadable.
std::optional<std::string> read_cached_code(const std::string& key);
/// Does nothing where the cache is full or cannot be written, since the code can be compiled again.
void write_cached_code(const std::string& key, const std::string& image);

/// Brings a cache folder within the limit: first by the code that was used longest ago, then by the
/// oldest runs. The newest run stays, as do those being written and all that twinkern did not put
/// there. Gives the folders of the runs that it removed.
std::vector<Path> trim_cache(const Path& cache, std::uint64_t limit_bytes);

}  // namespace twinkern
