#pragma once

#include <map>
#include <string>
#include <string_view>

namespace twinkern {

/// Gives the kernels, preludes and studies that are built into the binary, by their path in the
/// source tree.
const std::map<std::string, std::string_view>& embedded_files();

inline std::string embedded_file(const std::string& path) {
  return std::string(embedded_files().at(path));
}

}  // namespace twinkern
