#pragma once

#include <map>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern::pair {

/// Reads a user's kernel source as plain text with LF line ends. Throws InputError.
std::string read_source(const Path& path);

/// Adds to `headers` each file that `text` includes, directly or not, from beside `path` or from
/// `folders`. It ignores #if, so it may add files that a compiler does not read.
void add_headers(const Path& path, const std::string& text, const Strings& folders,
                 std::map<std::string, std::string>& headers);

}  // namespace twinkern::pair
