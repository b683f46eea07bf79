#pragma once

#include "emulator/code/op.hpp"

// These functions count what one request of a warp costs on an NVIDIA GPU.
namespace twinkern::emulator {

struct Transactions {
  std::uint32_t made = 0;
  std::uint32_t fewest = 0;  ///< So many would do for the same data in the best layout.
};

/// Global memory moves in sectors of 32 bytes.
Transactions count_sectors(const PerLane<std::uint64_t>& addresses, Mask lanes,
                           std::uint32_t bytes);

/// A `matrix` access is that of ldmatrix or stmatrix, whose lanes each give the address of a row.
enum class BankAccess : std::uint8_t { read, write, atomic, matrix };

/// Shared memory has 32 banks, each of which gives one word of 4 bytes in each wavefront.
Transactions count_wavefronts(const PerLane<std::uint64_t>& addresses, Mask lanes,
                              std::uint32_t bytes, BankAccess access);

}  // namespace twinkern::emulator
