#pragma once

#include <map>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern::pair {

inline bool is_cubin_path(const std::string& path) { return lower(path).ends_with(".cubin"); }
/// Throws InputError where the file is no cubin.
std::string read_cubin(const Path& path);

/// Reads a user's kernel source as plain text with LF line ends. For a cubin, it gives a comment
/// with its hash. Throws InputError.
std::string read_source(const Path& path);

/// Adds to `headers` each file that `text` includes, directly or not, from beside `path` or from
/// `folders`. It ignores #if, so it may add files that a compiler does not read.
void add_headers(const Path& path, const std::string& text, const Strings& folders,
                 std::map<std::string, std::string>& headers);

}  // namespace twinkern::pair
