#pragma once

#include <cstdint>

#include "core/device/device_info.hpp"

namespace twinkern {

/// A Cost is one kind of work in a step, timed by itself and averaged over the ranks.
struct Cost {
  double amount = 0;     ///< The amount counts cells or bytes.
  double time_s = 0;     ///< The whole amount takes this long.
  double latency_s = 0;  ///< The smallest amount of work takes this long.
};

/// A Breakdown tells where the time of a step goes, for a grid that is distributed over ranks.
struct Breakdown {
  Dim3 grid{};
  std::uint64_t ranks_y = 1;
  std::uint64_t ranks_z = 1;
  std::uint64_t devices = 1;
  std::uint64_t nodes = 1;
  std::uint64_t host_threads = 1;  ///< The host threads are those of rank 0.
  std::uint64_t cell_bytes = 0;    ///< The size of a cell includes all its fields.

  // The next four times tell what the host was doing or waiting for, as means over the ranks. They
  // add up to a step.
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
