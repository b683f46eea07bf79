#pragma once

#include <map>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern::pair {

/// A user's kernel source, as plain text with LF line ends. Throws InputError.
std::string read_source(const Path& path);

/// Adds the files that `text` includes from beside itself or from `folders`, and theirs in turn.
/// It reads no #if, so it may take more than a compiler does.
void add_headers(const Path& path, const std::string& text, const Strings& folders,
                 std::map<std::string, std::string>& headers);

}  // namespace twinkern::pair
