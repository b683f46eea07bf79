#pragma once

#include <optional>
#include <string>

#include "core/device/device_info.hpp"
#include "core/util/text.hpp"

// NVML is only read. Each function returns nothing where NVML is absent or does not know the card.
namespace twinkern {

std::optional<std::string> nvml_driver_version();
/// Names the other processes on the card, as "python (process 12)". Where the driver has lately
/// seen some of them at work, it names only those.
Strings nvml_other_programs(const DeviceInfo& info);
/// Measures the traffic on the card's bus, for 20 ms in each direction.
double nvml_bus_bytes_per_s(const DeviceInfo& info);
/// Counts the processes that use the card through MPS, the Multi-Process Service.
int nvml_count_mps_clients(const DeviceInfo& info);

}  // namespace twinkern
