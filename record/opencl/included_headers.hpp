#pragma once

#include <map>
#include <string>

namespace twinkern::record::opencl {

/// The map gives the text of each header by its absolute path.
using HeaderTexts = std::map<std::string, std::string>;

/// Gives the headers that a build may read, with those that the program has `given` to it. Drivers
/// do not tell which files they read, so this follows every #include, whatever #if is around it.
HeaderTexts included_headers(const std::string& source, const std::string& options,
                             const std::string& folder, HeaderTexts given);

}  // namespace twinkern::record::opencl
