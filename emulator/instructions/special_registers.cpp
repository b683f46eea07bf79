#include "emulator/instructions/special_registers.hpp"

#include <chrono>
#include <map>

#include "emulator/decode/function_builder.hpp"
#include "emulator/instructions/lanewise.hpp"
#include "emulator/limits.hpp"

namespace twinkern::emulator {
namespace {

using UniformRegister = std::uint64_t (*)(const Warp& warp, unsigned axis);
using LaneRegister = Mask (*)(unsigned lane);

std::uint64_t block_index_of(const Warp& warp, unsigned axis) { return warp.block->index[axis]; }
std::uint64_t grid_side_of(const Warp& warp, unsigned axis) {
  return warp.block->launch.grid[axis];
}
template <std::uint64_t Value>
std::uint64_t fixed_register(const Warp& /*warp*/, unsigned /*axis*/) {
  return Value;
}

/// Both clocks count the host's nanoseconds.
template <unsigned Shift>
std::uint64_t clock_register(const Warp& warp, unsigned /*axis*/) {
  warp.block->has_changed = true;
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<std::uint64_t>(now.count()) >> Shift;
}

/// A name that ends in a dot takes x, y or z. Every block is a cluster of its own.
const std::map<std::string_view, UniformRegister> uniform_registers{
    {"%ntid.", [](const Warp& warp, unsigned axis) { return warp.block->launch.block[axis]; }},
    {"%ctaid.", block_index_of},
    {"%nctaid.", grid_side_of},
    {"%clusterid.", block_index_of},
    {"%nclusterid.", grid_side_of},
    {"%cluster_ctaid.", fixed_register<0>},
    {"%cluster_nctaid.", fixed_register<1>},
    {"%cluster_ctarank", fixed_register<0>},
    {"%cluster_nctarank", fixed_register<1>},
    {"%is_explicit_cluster", fixed_register<0>},
    {"%warpid", [](const Warp& warp, unsigned) { return std::uint64_t{warp.index}; }},
    {"%nwarpid", fixed_register<multiprocessor_threads / warp_size>},
    {"%smid", [](const Warp& warp, unsigned) { return warp.block->number % multiprocessors; }},
    {"%nsmid", fixed_register<multiprocessors>},
    {"%gridid", [](const Warp& warp, unsigned) { return warp.block->launch.number; }},
    {"%dynamic_smem_size",
     [](const Warp& warp, unsigned) {
       return std::uint64_t{warp.block->launch.dynamic_shared_bytes};
     }},
    {"%total_smem_size",
     [](const Warp& warp, unsigned) {
       const LaunchState& launch = warp.block->launch;
       return round_up(round_up(launch.code.static_shared_bytes, 16) + launch.dynamic_shared_bytes,
                       128);
     }},
    // These offsets are an H200's.
    {"%reserved_smem_offset_begin", fixed_register<0>},
    {"%reserved_smem_offset_0", fixed_register<0>},
    {"%reserved_smem_offset_1", fixed_register<0>},
    {"%reserved_smem_offset_end", fixed_register<288>},
    {"%reserved_smem_offset_cap", fixed_register<reserved_shared_bytes>},
    {"%clock", clock_register<0>},
    {"%clock64", clock_register<0>},
    {"%clock_hi", clock_register<32>},
    {"%globaltimer", clock_register<0>},
    {"%globaltimer_lo", clock_register<0>},
    {"%globaltimer_hi", clock_register<32>},
    // CUDA leaves these at 0 unless a launch is cooperative, which none of twinkern's is.
    {"%envreg1", fixed_register<0>},
    {"%envreg2", fixed_register<0>},
    {"%envreg3", fixed_register<0>},
    {"%envreg4", fixed_register<0>},
    {"%envreg5", fixed_register<0>}};

const std::map<std::string_view, LaneRegister> lane_registers{
    {"%laneid", [](unsigned lane) { return lane; }},
    {"%lanemask_eq", [](unsigned lane) { return lane_bit(lane); }},
    {"%lanemask_lt", [](unsigned lane) { return lane_bit(lane) - 1; }},
    {"%lanemask_le", [](unsigned lane) { return lane_bit(lane) * 2 - 1; }},
    {"%lanemask_gt", [](unsigned lane) { return ~(lane_bit(lane) * 2 - 1); }},
    {"%lanemask_ge", [](unsigned lane) { return ~(lane_bit(lane) - 1); }}};

/// `table_of` gives a warp's 32 values.
template <class TableOf>
void emit_lane_table(Instruction& in, TableOf table_of) {
  const Operand& destination = in.op().operands.at(0);
  if (destination.is_wide || destination.is_predicate()) in.reject("the register has 32 bits");
  emit_for_host(in, [table_of](const Op& op, const Warp& warp, Mask lanes) {
    const PerLane<std::uint32_t>& table = table_of(warp);
    write_lanes<std::uint32_t>(warp, op[0], lanes, [&](std::uint32_t* to) {
#pragma omp simd
      for (unsigned lane = 0; lane < warp_size; ++lane) to[lane] = table[lane];
    });
  });
}

}  // namespace

bool emit_special_register(Instruction& in, std::string_view name) {
  unsigned axis = 0;
  if (name.ends_with('.')) return false;
  if (name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z")) {
    axis = name.back() - 'x';
    name.remove_suffix(1);
  }
  if (name == "%tid.") {
    emit_lane_table(in, [axis](const Warp& warp) -> const PerLane<std::uint32_t>& {
      return warp.block->launch.thread_index[axis][warp.index];
    });
  } else if (const auto own = lane_registers.find(name); own != lane_registers.end()) {
    PerLane<std::uint32_t> table{};
    for (unsigned lane = 0; lane < warp_size; ++lane) table[lane] = own->second(lane);
    emit_lane_table(in, [table](const Warp&) -> const PerLane<std::uint32_t>& { return table; });
  } else if (const auto uniform = uniform_registers.find(name);
             uniform != uniform_registers.end()) {
    if (name.starts_with("%reserved")) in.function().kernel().code().uses_reserved_shared = true;
    if (name == "%envreg1") in.function().kernel().code().reads_grid_workspace = true;
    in.op().observes_others = name.starts_with("%clock") || name.starts_with("%globaltimer");
    emit_for_host(in, [read = uniform->second, axis](const Op& op, const Warp& warp, Mask lanes) {
      broadcast(warp, op[0], lanes, read(warp, axis));
    });
  } else {
    return false;
  }
  return true;
}

}  // namespace twinkern::emulator
