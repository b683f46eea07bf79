#pragma once

#include <cstdint>

#include "core/device/device_info.hpp"

namespace twinkern {

/// One kind of work in a step, timed by itself, as a mean over the ranks.
struct Cost {
  double amount = 0;     ///< cells or bytes
  double time_s = 0;     ///< for that amount
  double latency_s = 0;  ///< for next to nothing
};

/// Where the time of a step goes, for a grid that is split over ranks.
struct Breakdown {
  Dim3 grid{};
  std::uint64_t ranks_y = 1;
  std::uint64_t ranks_z = 1;
  std::uint64_t devices = 1;
  std::uint64_t nodes = 1;
  std::uint64_t host_threads = 1;  ///< of rank 0
  std::uint64_t cell_bytes = 0;    ///< of all fields

  // What the host was doing or waiting for, as a mean over the ranks. They add up to a step.
  double compute_s = 0;
  double copies_s = 0;
  double exchange_s = 0;
  double waiting_s = 0;

  Cost device{};
  Cost host{};
  Cost copies{};
  Cost exchange{};
};

}  // namespace twinkern
