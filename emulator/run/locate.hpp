#pragma once

#include <cstring>

#include "emulator/run/warp.hpp"

// Every access of a kernel's to memory goes through `locate`, which keeps it within its buffers.
namespace twinkern::emulator {

using Addresses = PerLane<std::uint64_t>;
using Pointers = PerLane<std::byte*>;

constexpr Window window_of(Space space) {
  if (space == Space::shared) return Window::shared;
  if (space == Space::local) return Window::local;
  if (space == Space::constant) return Window::constant;
  return space == Space::parameter ? Window::parameter : Window::none;
}

/// A Region is the memory that an address belongs to. It is empty where there is none.
struct Region {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  std::byte* memory = nullptr;
  std::uint64_t lane_stride = 0;
  bool is_writable = true;
};

inline Region region_of(const Warp& warp, Space space, std::uint64_t address) {
  Block& block = *warp.block;
  const KernelCode& code = block.launch.code;
  const Window window = space == Space::global ? Window::none : window_of(address);
  if (window == Window::none) {
    const Allocation* found = code.global_memory->find(address);
    if (found == nullptr || found->texture) return {};
    return {found->address, found->memory.size(), found->memory.data()};
  }
  const std::uint64_t base = window_base(window);
  if (window == Window::shared) {
    const std::size_t first = code.uses_reserved_shared ? 0 : reserved_shared_bytes;
    return {base + first, block.shared.size() - first, block.shared.data() + first};
  }
  if (window == Window::local) {
    return {base, std::uint64_t{warp.frame->local_base} + warp.frame->function->local_bytes,
            block.warps[warp.index].local.data(), warp.local_stride};
  }
  if (window == Window::constant)
    return {base, code.constant_memory.size(), code.constant_memory.data(), 0, false};
  if (window == Window::parameter)
    return {base, code.parameter_bytes, block.launch.parameters.data(), 0, false};
  return {};
}

/// Gives each lane's address as a generic one. As on a card, an address in a window has 32 bits.
inline void generic_addresses(const Op& op, const Warp& warp, const Address& address,
                              Addresses& addresses) {
  const Operand& operand = op[address.operand];
  const std::uint64_t base = window_base(window_of(address.space));
  const std::uint64_t kept = base != 0 || !operand.is_wide ? UINT32_MAX : UINT64_MAX;
  const auto offset = static_cast<std::uint64_t>(address.offset);
  const auto convert = [&](const auto* from) {
#pragma omp simd
    for (unsigned lane = 0; lane < warp_size; ++lane)
      addresses[lane] = ((from[lane] + offset) & kept) + base;
  };
  if (operand.is_wide) {
    convert(warp.storage<std::uint64_t>(operand));
  } else {
    convert(warp.storage<std::uint32_t>(operand));
  }
}

/// Does the work of `locate` lane by lane, and tells the monitor.
[[gnu::noinline]] void locate_each(const Op& op, const Warp& warp, const Access& access, Mask lanes,
                                   const Addresses& addresses, Pointers& pointers);

/// Sets the host's address for each of the lanes, of which there must be one at least. The size of
/// the access is a power of two up to 16. A bad access throws KernelFault unless a monitor takes
/// it.
inline void locate(const Op& op, const Warp& warp, const Access& access, Mask lanes,
                   Addresses& addresses, Pointers& pointers) {
  const std::uint64_t first = addresses[first_lane(lanes)];
  if (lanes != all_lanes) {
#pragma omp simd
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const std::uint64_t kept = (lane_bits<std::uint64_t>[lane] & lanes) != 0 ? UINT64_MAX : 0;
      addresses[lane] = (addresses[lane] & kept) | (first & ~kept);
    }
  }
  const Region region = region_of(warp, access.address.space, first);
  const std::uint64_t last = region.bytes - access.bytes;
  const auto memory = reinterpret_cast<std::uintptr_t>(region.memory);
  // An offset below 0 has its top bit set, and so has `last` less one that lies beyond it.
  // The vectors are spelt out, since g++ would join its partial results through memory.
  using Four = std::uint64_t __attribute__((vector_size(32)));
  Four outsides{last};
  Four offset_bits{};
  auto* found = reinterpret_cast<std::uintptr_t*>(pointers.data());
#pragma GCC unroll 8
  for (unsigned lane = 0; lane < warp_size; lane += 4) {
    Four offsets;
    std::memcpy(&offsets, &addresses[lane], sizeof offsets);
    offsets -= region.address;
    outsides |= last - offsets;
    offset_bits |= offsets;
    offsets += memory;
    std::memcpy(&found[lane], &offsets, sizeof offsets);
  }
  const std::uint64_t top_bit = std::uint64_t{1} << 63U;
  const Four bad = (outsides & top_bit) | (offset_bits & (top_bit | (access.bytes - 1)));
  const Block& block = *warp.block;
  if ((bad[0] | bad[1] | bad[2] | bad[3]) != 0 || block.is_watched ||
      block.launch.monitor != nullptr || (access.kind != AccessKind::read && !region.is_writable)) {
    locate_each(op, warp, access, lanes, addresses, pointers);
  } else if (region.lane_stride != 0) {
    for (unsigned lane = 0; lane < warp_size; ++lane) found[lane] += lane * region.lane_stride;
  }
}

/// Locates an access at the address that its op gives.
inline void locate(const Op& op, const Warp& warp, const Access& access, Mask lanes,
                   Pointers& pointers) {
  Addresses addresses;
  generic_addresses(op, warp, access.address, addresses);
  locate(op, warp, access, lanes, addresses, pointers);
}

/// Locates one lane's access at a generic address.
std::byte* locate_one(const Op& op, const Warp& warp, const Access& access, unsigned lane,
                      std::uint64_t address);

/// Sets `has_changed` if a write has changed memory since the last call.
void settle_watched_writes(Block& block);

}  // namespace twinkern::emulator
