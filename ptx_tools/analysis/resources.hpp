#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace twinkern::ptx {

/// ptxas gives a function these resources. Only a kernel has its own registers and shared memory.
struct Resources {
  std::optional<std::uint64_t> registers{};
  std::uint64_t shared_bytes = 0;  ///< Only static shared memory is counted.
  std::uint64_t barriers = 0;
  std::uint64_t stack_bytes = 0;
  std::uint64_t spill_store_bytes = 0;
  std::uint64_t spill_load_bytes = 0;

  bool operator==(const Resources&) const = default;
};

/// Parses the output of `ptxas -v`, and returns the resources by function name.
std::map<std::string, Resources> read_resources(std::string_view log);

}  // namespace twinkern::ptx
