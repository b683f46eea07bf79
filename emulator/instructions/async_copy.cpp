// This family is cp.async. A copy spoils its destination at once and fills it when its thread
// waits for it, so that a kernel which waits too little or too late gives a wrong answer.
#include <algorithm>
#include <cstring>

#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory_barrier.hpp"
#include "emulator/instructions/memory_modifiers.hpp"
#include "emulator/run/locate.hpp"

namespace twinkern::emulator {
namespace {

struct AsyncCopyOp {
  Access to;
  Access from;
  /// This operand gives the bytes to read, or is a predicate that makes it none. Zeros follow them.
  std::uint32_t extent = 0;

  void operator()(const Op& op, Warp& warp, Mask lanes) const {
    PerLane<std::uint64_t> sizes{};
    Mask whole = 0;
    for_each_lane(lanes, [&](unsigned lane) {
      sizes[lane] = warp.get(op[extent], lane);
      if (op[extent].is_predicate()) sizes[lane] = sizes[lane] != 0 ? 0 : to.bytes;
      if (sizes[lane] >= to.bytes) whole |= lane_bit(lane);
    });
    Addresses sources;
    Addresses destinations;
    Pointers read{};
    Pointers written;
    generic_addresses(op, warp, from.address, sources);
    generic_addresses(op, warp, to.address, destinations);
    if (Addresses kept = sources; whole != 0) locate(op, warp, from, whole, kept, read);
    const std::size_t first = warp.pending_copies.size();
    for_each_lane(lanes, [&](unsigned lane) {
      PendingCopy& copy = warp.pending_copies.emplace_back(PendingCopy{
          &op, lane, warp.committed_groups[lane], static_cast<std::uint32_t>(destinations[lane])});
      if (has_lane(whole, lane)) {
        std::memcpy(copy.bytes.data(), read[lane], to.bytes);
        return;
      }
      for (std::uint64_t k = 0; k < sizes[lane]; ++k)
        copy.bytes[k] =
            *locate_one(op, warp, {from.address, from.kind, 1}, lane, sources[lane] + k);
    });
    locate(op, warp, to, lanes, destinations, written);
    for (const PendingCopy& copy : std::span(warp.pending_copies).subspan(first))
      std::fill_n(written[copy.lane], to.bytes, unwritten_byte);
    // A card's queue is finite too, so a thread that never waits cannot fill the host's memory.
    constexpr std::size_t most_pending_copies = 1U << 15U;
    if (warp.pending_copies.size() > most_pending_copies)
      complete(warp, [](const PendingCopy&) { return true; });
  }

  /// Carries out the chosen copies, those of one op together as they were issued.
  template <class IsDue>
  static void complete(Warp& warp, const IsDue& is_due) {
    std::vector<PendingCopy>& copies = warp.pending_copies;
    const auto due_end = std::stable_partition(copies.begin(), copies.end(), is_due);
    for (auto next = copies.begin(); next != due_end;) {
      const auto first = next;
      Addresses addresses{};
      Pointers pointers;
      Mask lanes = 0;
      for (; next != due_end && next->op == first->op && !has_lane(lanes, next->lane); ++next) {
        lanes |= lane_bit(next->lane);
        addresses[next->lane] = window_base(Window::shared) + next->shared_address;
      }
      Access access = first->op->state_as<AsyncCopyOp>().to;
      access.stage = CopyStage::completed;
      locate(*first->op, warp, access, lanes, addresses, pointers);
      for (const PendingCopy& copy : std::span(first, next))
        std::memcpy(pointers[copy.lane], copy.bytes.data(), access.bytes);
    }
    copies.erase(copies.begin(), due_end);
  }
};

void decode_async_transfer(Instruction& in) {
  in.take_one({"ca", "cg"});
  if (in.take_space() != Space::shared || in.take_space() != Space::global) in.refuse();
  const bool has_extent = in.operand_count() > (in.has("L2::cache_hint") ? 4 : 3);
  take_cache_hints(in);
  const std::uint64_t size = in.take_number(2);
  if (size != 4 && size != 8 && size != 16) in.reject("the size must be 4, 8 or 16");
  const auto bytes = static_cast<std::uint32_t>(size);
  AsyncCopyOp copy{{in.address(0, Space::shared), AccessKind::write, bytes},
                   {in.address(1, Space::global), AccessKind::read, bytes}};
  copy.to.stage = CopyStage::issued;
  copy.extent = has_extent ? in.source(3, in.names_predicate(3) ? Type::pred : Type::u32)
                           : in.constant(bytes, Type::u32);
  in.emit(copy);
}

void emit_commit_group(Instruction& in) {
  in.emit([](const Op&, Warp& warp, Mask lanes) {
    for_each_lane(lanes, [&](unsigned lane) { ++warp.committed_groups[lane]; });
  });
}

void emit_wait_group(Instruction& in, std::uint64_t groups_left) {
  in.emit([groups_left](const Op&, Warp& warp, Mask lanes) {
    AsyncCopyOp::complete(warp, [&](const PendingCopy& copy) {
      return has_lane(lanes, copy.lane) &&
             warp.committed_groups[copy.lane] - copy.group > groups_left;
    });
  });
}

}  // namespace

bool decode_async_copy(Instruction& in) {
  if (in.root() != "cp" || !in.take("async")) return false;
  if (in.has("bulk")) in.refuse("(which cuda::memcpy_async avoids with --arch compute_80)");
  if (in.take("commit_group")) {
    emit_commit_group(in);
  } else if (in.take("wait_group")) {
    emit_wait_group(in, in.take_number(0));
  } else if (in.take("wait_all")) {
    emit_commit_group(in);
    emit_wait_group(in, 0);
  } else if (in.take("mbarrier")) {
    in.emit([](const Op&, Warp& warp, Mask lanes) {
      AsyncCopyOp::complete(warp,
                            [&](const PendingCopy& copy) { return has_lane(lanes, copy.lane); });
    });
    decode_arrival_of_copies(in);
  } else {
    decode_async_transfer(in);
  }
  return true;
}

}  // namespace twinkern::emulator
