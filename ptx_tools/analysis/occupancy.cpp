#include "ptx_tools/analysis/occupancy.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

namespace twinkern::ptx {
namespace {

struct Multiprocessor {
  int architecture;
  std::uint64_t warps;
  std::uint64_t blocks;
  std::uint64_t shared_kib;
  std::uint64_t barriers = 0;  ///< `barriers` is 0 where barriers set no limit.
};

// The figures are NVIDIA's, from libcu++'s arch_traits.h and the toolkit's cuda_occupancy.h.
constexpr std::array<Multiprocessor, 15> multiprocessors{{{60, 64, 32, 64},
                                                          {61, 64, 32, 96},
                                                          {70, 64, 32, 96},
                                                          {75, 32, 16, 64},
                                                          {80, 64, 32, 164},
                                                          {86, 48, 16, 100},
                                                          {87, 48, 16, 164},
                                                          {88, 48, 16, 100},
                                                          {89, 48, 24, 100},
                                                          {90, 64, 32, 228, 64},
                                                          {100, 64, 32, 228, 64},
                                                          {103, 64, 32, 228, 64},
                                                          {110, 48, 24, 228, 24},
                                                          {120, 48, 24, 100, 24},
                                                          {121, 48, 24, 100, 24}}};

constexpr std::uint64_t warp_size = 32;
constexpr std::uint64_t most_threads = 1024;
constexpr std::uint64_t registers_per_sm = 65536;

std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

/// A warp gets registers in units of 256, from its own partition's share of the register file.
std::uint64_t blocks_by_registers(std::uint64_t registers, std::uint64_t warps,
                                  std::uint64_t partitions) {
  const std::uint64_t of_warp = round_up(std::max<std::uint64_t>(registers, 1) * warp_size, 256);
  if (of_warp * round_up(warps, 4) > registers_per_sm) return 0;
  return registers_per_sm / partitions / of_warp * partitions / warps;
}

}  // namespace

int architecture_number(std::string_view name) {
  if (!name.starts_with("sm_") && !name.starts_with("compute_")) return 0;
  name.remove_prefix(name.find('_') + 1);
  if (name.ends_with('a') || name.ends_with('f')) name.remove_suffix(1);
  int number = 0;
  const char* end = name.data() + name.size();
  return std::from_chars(end - name.size(), end, number).ptr == end ? std::max(number, 0) : 0;
}

std::optional<Occupancy> occupancy_of(const Resources& resources, int architecture,
                                      const Launch& launch) {
  const auto* const unit =
      std::ranges::find(multiprocessors, architecture, &Multiprocessor::architecture);
  if (unit == multiprocessors.end() || !resources.registers || launch.threads == 0)
    return std::nullopt;
  const std::uint64_t warps = round_up(launch.threads, warp_size) / warp_size;
  std::vector<std::pair<std::uint64_t, const char*>> limits{
      {launch.threads > most_threads ? 0 : unit->warps / warps, "warps"},
      {unit->blocks, "blocks"},
      {blocks_by_registers(*resources.registers, warps, architecture == 60 ? 2 : 4), "registers"}};

  // From Ampere on, the system takes 1 KiB for each block. Before Volta a block has 48 KiB at most.
  const std::uint64_t asked = resources.shared_bytes + launch.dynamic_shared_bytes;
  const std::uint64_t shared =
      architecture >= 80 ? round_up(asked + 1024, 128) : round_up(asked, 256);
  if (shared > 0) {
    const bool too_large = architecture < 70 && shared > std::uint64_t{48} * 1024;
    limits.emplace_back(too_large ? 0 : unit->shared_kib * 1024 / shared, "shared memory");
  }
  if (unit->barriers > 0 && resources.barriers > 0)
    limits.emplace_back(unit->barriers / resources.barriers, "barriers");

  const auto [blocks, cause] =
      *std::ranges::min_element(limits, {}, [](const auto& limit) { return limit.first; });
  return Occupancy{launch.threads, blocks,
                   static_cast<double>(blocks * warps) / static_cast<double>(unit->warps), cause};
}

}  // namespace twinkern::ptx
