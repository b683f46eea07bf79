#include "emulator/check/transactions.hpp"

#include <algorithm>
#include <span>

namespace twinkern::emulator {
namespace {

constexpr std::uint32_t sector_bytes = 32;
constexpr std::uint32_t bank_bytes = 4;
constexpr std::uint32_t row_bytes = 32 * bank_bytes;

/// Gives each lane's address divided by `unit`, in order, with or without the repeated ones.
std::span<std::uint64_t> sorted_units(const PerLane<std::uint64_t>& addresses, Mask lanes,
                                      std::uint32_t unit, bool keeps_repeats,
                                      PerLane<std::uint64_t>& room) {
  std::size_t count = 0;
  const int shift = std::countr_zero(unit);
  for_each_lane(lanes, [&](unsigned lane) { room[count++] = addresses[lane] >> shift; });
  const std::span units(room.data(), count);
  if (!std::ranges::is_sorted(units)) std::ranges::sort(units);
  return keeps_repeats ? units : units.first(count - std::ranges::unique(units).size());
}

/// Tells whether every lane has the same address as the lane whose number differs in this bit.
bool lanes_pair_up(const PerLane<std::uint64_t>& addresses, Mask lanes, unsigned bit) {
  bool is_paired = true;
  for_each_lane(lanes, [&](unsigned lane) {
    if (has_lane(lanes, lane ^ bit) && addresses[lane] != addresses[lane ^ bit]) is_paired = false;
  });
  return is_paired;
}

}  // namespace

Transactions count_sectors(const PerLane<std::uint64_t>& addresses, Mask lanes,
                           std::uint32_t bytes) {
  PerLane<std::uint64_t> room;
  const auto made =
      static_cast<std::uint32_t>(sorted_units(addresses, lanes, sector_bytes, false, room).size());
  const std::uint32_t filled = (std::popcount(lanes) * bytes + sector_bytes - 1) / sector_bytes;
  return {made, std::min(made, filled)};
}

Transactions count_wavefronts(const PerLane<std::uint64_t>& addresses, Mask lanes,
                              std::uint32_t bytes, BankAccess access) {
  const std::uint32_t unit = std::max(bytes, bank_bytes);
  const std::uint32_t units_in_row = row_bytes / unit;
  // Wide accesses are served for a half or a quarter of the warp at a time. A read whose lanes pair
  // up is served for twice as many.
  const bool is_paired = access == BankAccess::read && units_in_row < warp_size &&
                         (lanes_pair_up(addresses, lanes, 1) || lanes_pair_up(addresses, lanes, 2));
  const std::uint32_t group_lanes = is_paired ? 2 * units_in_row : units_in_row;
  Transactions total;
  for (unsigned first = 0; first < warp_size; first += group_lanes) {
    const Mask group = lanes & (all_lanes >> (warp_size - group_lanes) << first);
    if (group == 0) continue;
    PerLane<std::uint64_t> room;
    std::array<std::uint32_t, warp_size> turns{};
    for (const std::uint64_t each :
         sorted_units(addresses, group, unit, access == BankAccess::atomic, room))
      ++turns[each & (units_in_row - 1)];
    total.made += std::ranges::max(turns);
    ++total.fewest;
  }
  return total;
}

}  // namespace twinkern::emulator
