#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace twinkern::ptx {

/// What ptxas gave a function. Only a kernel has registers and shared memory of its own.
struct Resources {
  std::optional<std::uint64_t> registers{};
  std::uint64_t shared_bytes = 0;  ///< static
  std::uint64_t barriers = 0;
  std::uint64_t stack_bytes = 0;
  std::uint64_t spill_store_bytes = 0;
  std::uint64_t spill_load_bytes = 0;

  bool operator==(const Resources&) const = default;
};

/// Of the output of `ptxas -v`, by function.
std::map<std::string, Resources> read_resources(std::string_view log);

}  // namespace twinkern::ptx
