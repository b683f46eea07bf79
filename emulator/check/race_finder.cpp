#include "emulator/check/race_finder.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace twinkern::emulator {
namespace {

constexpr std::uint32_t whole_word = 0xF;

Strength strength_of(const Request& request) {
  const Order order = request.access.order;
  if (request.access.kind == AccessKind::atomic || request.op.details->feeds_compare_and_swap)
    return Strength::strong;
  if (order == Order::weak) return Strength::weak;
  return order == Order::is_volatile && !request.op.details->is_polled ? Strength::is_volatile
                                                                       : Strength::strong;
}

/// A thread that acts on what others wrote to a word has seen their writes, which therefore come
/// before all that it does later. The last block to count itself may so reset the counter.
bool acts_on_earlier_writes(const Request& request) {
  const OpDetails& op = *request.op.details;
  if (request.access.kind != AccessKind::atomic) return op.is_polled;
  return std::ranges::count(op.operands, Role::written, &Operand::role) > 0;
}

/// Gives the bytes that a lane stores, where they come straight from its registers.
std::optional<std::array<std::uint32_t, 4>> stored_words(const Request& request, unsigned lane) {
  const Access& access = request.access;
  if (access.kind != AccessKind::write || access.values == 0) return std::nullopt;
  std::array<std::uint32_t, 4> words{};
  const std::uint32_t bytes = access.bytes / access.values;
  auto at = static_cast<std::uint32_t>(request.addresses[lane] % ShadowMemory::word_bytes);
  for (std::uint32_t index = 0; index < access.values; ++index, at += bytes) {
    const std::uint64_t value =
        low_bits(request.warp.get(request.op[access.first_value + index], lane), bytes * 8);
    words[at / 4] |= static_cast<std::uint32_t>(value) << (at % 4 * 8);
    if (bytes == 8) words[at / 4 + 1] = static_cast<std::uint32_t>(value >> 32U);
  }
  return words;
}

std::uint32_t bits_of_bytes(std::uint32_t bytes) {
  return (bytes * 0x00204081U & 0x01010101U) * 0xFFU;
}

bool is_beyond_scope(const Record& one, const Record& other) {
  return one.block != other.block && (one.has_block_scope || other.has_block_scope);
}

/// Ranks a record by how likely it is to race with a later access that `fresh` does not race with.
int worth_beside(const Record& kept, const Record& fresh, const BlockOrder& block) {
  if (kept.bytes == 0) return 0;
  const bool is_weaker =
      kept.strength < fresh.strength || (kept.has_block_scope && !fresh.has_block_scope);
  if (Ordering::follows_in_block(block, fresh.moment(), kept.moment()) && !is_weaker)
    return (kept.bytes & ~fresh.bytes) == 0 ? 0 : 1;
  const int distance = kept.block != fresh.block                             ? 4
                       : kept.thread / warp_size != fresh.thread / warp_size ? 3
                                                                             : 2;
  return distance + (is_weaker ? 4 : 0);
}

void keep_record(RecordPair& records, const Record& fresh, const BlockOrder& block) {
  const int first = worth_beside(records[0], fresh, block);
  records[first == 0 || first < worth_beside(records[1], fresh, block) ? 0 : 1] = fresh;
}

}  // namespace

struct RaceFinder::WordAccess {
  const Request& request;
  const BlockOrder& block;
  Record record;
  std::optional<std::uint32_t> stored{};
  bool has_seen_strong_writes = false;
};

void RaceFinder::check(const Request& request, BlockOrder& block, ShadowMemory& shared) {
  const Warp& warp = request.warp;
  const Order order = request.access.order;
  if (order == Order::release || order == Order::acquire_release)
    ordering_.fence(block, request.op, warp, request.lanes);
  if (request.op.details->is_polled) ordering_.note_poll(block, warp);
  WordAccess access{request,
                    block,
                    {.time = ordering_.now(),
                     .active = warp.active,
                     .block = static_cast<std::uint32_t>(warp.block->number),
                     .site = request.site,
                     .kind = request.access.kind,
                     .strength = strength_of(request),
                     .has_block_scope = order != Order::weak && has_block_scope(request.op)}};
  access.has_seen_strong_writes = acts_on_earlier_writes(request);
  ShadowMemory& shadow = request.is_shared ? shared : global_;
  for_each_lane(request.lanes, [&](unsigned lane) {
    if (access.record.strength != Strength::weak) ordering_.pass_fences(block, request, lane);
    access.record.thread = static_cast<std::uint16_t>(warp.index * warp_size + lane);
    const std::uint64_t address = request.addresses[lane];
    const auto words = stored_words(request, lane);
    std::uint32_t bytes = request.used_bytes << (address % ShadowMemory::word_bytes);
    for (std::size_t word = 0; bytes != 0; ++word, bytes >>= ShadowMemory::word_bytes) {
      access.record.bytes = bytes & whole_word;
      if (access.record.bytes == 0) continue;
      if (words) access.stored = (*words)[word];
      check_word(access, shadow.cell(address + word * ShadowMemory::word_bytes, budget_));
    }
  });
}

void RaceFinder::check_word(const WordAccess& access, Cell& cell) {
  const Record& fresh = access.record;
  const std::uint32_t bits = bits_of_bytes(fresh.bytes);
  const bool is_weak_write = fresh.kind == AccessKind::write && fresh.strength == Strength::weak;
  for (Record& earlier : cell.writes) {
    const std::uint32_t common = earlier.bytes & fresh.bytes;
    if (common == 0) continue;
    // Where the stored bytes are not known, one instruction is taken to store the same ones.
    const bool stores_the_same =
        fresh.kind == AccessKind::write && earlier.kind == AccessKind::write &&
        (access.stored ? ((*access.stored ^ cell.stored) & bits_of_bytes(common)) == 0
                       : earlier.site == fresh.site);
    if (stores_the_same) continue;
    compare(access, earlier);
    // A record of block scope must stay, since another block's atomic would race with it.
    const bool widens_scope =
        earlier.has_block_scope && !fresh.has_block_scope && !access.request.is_shared;
    if (is_weak_write ||
        (access.has_seen_strong_writes && earlier.strength != Strength::weak && !widens_scope))
      earlier.bytes &= ~common;
  }
  if (fresh.kind == AccessKind::read) {
    keep_record(cell.reads, fresh, access.block);
    return;
  }
  for (Record& earlier : cell.reads) {
    if ((earlier.bytes & fresh.bytes) == 0) continue;
    compare(access, earlier);
    if (is_weak_write) earlier.bytes &= ~fresh.bytes;
  }
  if (access.stored) cell.stored = (cell.stored & ~bits) | (*access.stored & bits);
  keep_record(cell.writes, fresh, access.block);
}

void RaceFinder::compare(const WordAccess& access, const Record& earlier) {
  const Record& fresh = access.record;
  const Moment now = fresh.moment();
  const Moment then = earlier.moment();
  const bool is_one_warp = now.block == then.block && now.warp == then.warp;
  const bool were_together =
      is_one_warp && (has_lane(fresh.active, then.lane) || has_lane(earlier.active, now.lane));
  if (fresh.strength != Strength::weak && earlier.strength != Strength::weak &&
      !is_beyond_scope(fresh, earlier)) {
    if (fresh.strength == Strength::strong || earlier.strength == Strength::strong) return;
    // Volatile accesses are sound in a warp that moves in step, and between threads that wait for
    // each other by polling. In global memory they are the old way to write relaxed ones, unless a
    // lane reads what its neighbour has just written.
    if ((is_one_warp && access.request.warp.block->launch.code.warps_move_in_step()) ||
        then.time < access.block.warps[now.warp].last_poll ||
        !(access.request.is_shared || (were_together && fresh.kind == AccessKind::read)))
      return;
  }
  if (ordering_.follows(access.block, now, then, earlier.kind == AccessKind::read)) {
    if (access.request.access.is_through_read_only_cache) report_stale_read(access, earlier);
    return;
  }
  // Lanes that store to one place in one instruction race even in step.
  const bool is_one_store = fresh.site == earlier.site && fresh.kind == earlier.kind;
  report(access, earlier, were_together && !is_one_store);
}

void RaceFinder::report(const WordAccess& access, const Record& earlier, bool relies_on_step) {
  const Record& fresh = access.record;
  const bool is_shared = access.request.is_shared;
  const bool has_read = fresh.kind == AccessKind::read || earlier.kind == AccessKind::read;
  constexpr std::array<std::string_view, 4> words{
      "Write-write data race in global memory", "Write-write data race in shared memory",
      "Read-write data race in global memory", "Read-write data race in shared memory"};
  const std::string_view what =
      relies_on_step ? in_step_words : words[(has_read ? 2 : 0) + (is_shared ? 1 : 0)];
  faults_.report(FaultKind::race, what, fresh.site, earlier.site, [&](Fault& fault) {
    const LaunchState& launch = access.request.warp.block->launch;
    fault.thread = launch.thread_name(fresh.block, fresh.thread);
    fault.detail =
        fmt::format("{} orders its {} after the {} by {}",
                    relies_on_step ? "no __syncwarp" : "nothing", word_for(fresh.kind),
                    word_for(earlier.kind), launch.thread_name(earlier.block, earlier.thread));
    if (is_beyond_scope(fresh, earlier))
      fault.detail += "; an atomic of block scope is not atomic for other blocks";
  });
}

void RaceFinder::report_stale_read(const WordAccess& access, const Record& write) {
  constexpr std::string_view what = "A write, and a later read through the read-only cache";
  faults_.report(FaultKind::other, what, access.record.site, write.site, [&](Fault& fault) {
    const LaunchState& launch = access.request.warp.block->launch;
    fault.thread = launch.thread_name(access.record.block, access.record.thread);
    fault.detail = fmt::format("with __ldg or const __restrict__, it may miss the {} by {}",
                               word_for(write.kind), launch.thread_name(write.block, write.thread));
  });
}

}  // namespace twinkern::emulator
