#pragma once

#include <cstdint>
#include <optional>
#include <string>

// NVML is only read. Each function returns nothing where NVML is absent or does not know the card.
namespace twinkern {

std::optional<std::string> nvml_driver_version();
std::optional<std::uint64_t> nvml_clock_mhz(const std::string& uuid);

}  // namespace twinkern
