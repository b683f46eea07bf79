#include "emulator/run/locate.hpp"

#include <fmt/core.h>

#include <cstring>

#include "emulator/run/monitor.hpp"
#include "ptx_tools/parse/names.hpp"

namespace twinkern::emulator {
namespace {

constexpr std::array<const char*, 6> window_words{"global",   "shared",    "local",
                                                  "constant", "parameter", "generic"};

std::string region_title(const Warp& warp, Window window, const Region& region) {
  if (window != Window::none) {
    return fmt::format("the {} bytes of {} memory", region.bytes,
                       window_words[static_cast<std::size_t>(window)]);
  }
  const std::string& name = warp.block->launch.code.global_memory->find(region.address)->name;
  if (name.empty()) return fmt::format("a buffer of {} bytes", region.bytes);
  return fmt::format("the {} bytes of {}", region.bytes, ptx::source_name(name));
}

BadAccess describe_bad_access(const Warp& warp, const Access& access, std::uint64_t address,
                              const Region& region) {
  constexpr std::array kinds{"read", "write", "atomic"};
  const Window window = access.address.space == Space::global ? Window::none : window_of(address);
  const auto what = [&](const char* adjective) {
    return fmt::format("{} {} {} of size {}", adjective,
                       window_words[static_cast<std::size_t>(window)],
                       kinds[static_cast<std::size_t>(access.kind)], access.bytes);
  };
  if (region.address == 0)
    return {what("Invalid"), fmt::format("at address {:#x}, which is in no buffer", address)};
  // An offset in a window has wrapped round in 32 bits.
  const std::int64_t offset =
      sign_extended(address - region.address, window == Window::none ? 64 : 32);
  const std::string title = region_title(warp, window, region);
  if (offset < 0) return {what("Invalid"), fmt::format("at {} bytes before {}", -offset, title)};
  const std::string where = fmt::format("at byte {} of {}", offset, title);
  if (offset + std::uint64_t{access.bytes} > region.bytes) return {what("Invalid"), where};
  if (offset % access.bytes != 0) return {what("Misaligned"), where};
  return {what("Invalid"), where + ", which kernels only read"};
}

/// Gives null where the access is not valid.
std::byte* place_in(const Region& region, const Access& access, unsigned lane,
                    std::uint64_t address) {
  const std::uint64_t offset = address - region.address;
  if (region.bytes < access.bytes || offset > region.bytes - access.bytes ||
      offset % access.bytes != 0 || (access.kind != AccessKind::read && !region.is_writable))
    return nullptr;
  return region.memory + lane * region.lane_stride + offset;
}

}  // namespace

void locate_each(const Op& op, const Warp& warp, const Access& access, Mask lanes,
                 const Addresses& addresses, Pointers& pointers) {
  Block& block = *warp.block;
  Monitor* monitor = block.launch.monitor;
  settle_watched_writes(block);
  Mask valid = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    const Region region = region_of(warp, access.address.space, addresses[lane]);
    pointers[lane] = place_in(region, access, lane, addresses[lane]);
    if (pointers[lane] != nullptr) {
      valid |= lane_bit(lane);
      if (!block.is_watched || access.kind == AccessKind::read) return;
      WatchedWrite& write =
          block.watched_writes.emplace_back(WatchedWrite{pointers[lane], access.bytes});
      std::memcpy(write.before.data(), write.place, write.bytes);
      return;
    }
    const BadAccess bad = describe_bad_access(warp, access, addresses[lane], region);
    if (monitor == nullptr)
      throw_fault(KernelFault::Kind::access, bad.what + ' ' + bad.where, op, warp, lane);
    monitor->bad_access(op, warp, lane, bad);
    block.scratch.fill({});
    pointers[lane] = block.scratch.data();
  });
  if (monitor != nullptr && valid != 0) monitor->access(op, warp, access, valid, addresses);
}

std::byte* locate_one(const Op& op, const Warp& warp, const Access& access, unsigned lane,
                      std::uint64_t address) {
  Addresses addresses{};
  Pointers pointers;
  addresses[lane] = address;
  locate_each(op, warp, access, lane_bit(lane), addresses, pointers);
  return pointers[lane];
}

void settle_watched_writes(Block& block) {
  for (const WatchedWrite& write : block.watched_writes) {
    if (std::memcmp(write.place, write.before.data(), write.bytes) != 0) block.has_changed = true;
  }
  block.watched_writes.clear();
}

}  // namespace twinkern::emulator
