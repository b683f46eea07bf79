#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "core/device/device_info.hpp"
#include "emulator/code/access.hpp"
#include "emulator/code/kernel_code.hpp"
#include "emulator/code/synchronisation.hpp"
#include "emulator/code/type.hpp"

// These types are the state of a running kernel: a launch has blocks, and a block has warps.
namespace twinkern::emulator {

class Monitor;

/// All the host's threads share a LaunchState.
struct LaunchState {
  const KernelCode& code;
  Dim3 grid;
  Dim3 block;
  std::uint32_t dynamic_shared_bytes = 0;
  Monitor* monitor = nullptr;
  AlignedBytes parameters{};
  /// `thread_index[axis][warp]` holds %tid along that axis.
  std::array<std::vector<PerLane<std::uint32_t>>, 3> thread_index{};
  std::uint64_t number = 0;  ///< The launches of one bound kernel are numbered from 1.
  std::atomic<bool> has_failed = false;
  std::uint64_t max_yields = UINT64_MAX;
  std::atomic<std::uint64_t> yields = 0;
  std::mutex printing{};
  std::string printed{};

  [[nodiscard]] std::uint32_t block_threads() const { return block[0] * block[1] * block[2]; }
  /// Gives text such as "thread (3,0,0) in block (1,0,0)", as compute-sanitizer words it.
  [[nodiscard]] std::string thread_name(std::uint64_t block_number, std::uint64_t thread) const;
};

/// Fresh memory and registers have all bits set, so that a real number read too early is NaN. Only
/// shared memory is filled again for each block.
constexpr std::byte unwritten_byte{0xff};

/// A Frame is one call of a function by some of a warp's lanes.
struct Frame {
  const FunctionCode* function = nullptr;
  Frame* caller = nullptr;
  const Op* call = nullptr;
  std::uint32_t depth = 0;
  std::uint32_t local_base = 0;
  Mask lanes =
      0;  ///< These lanes are in the call or in one that it made. None are in a free frame.
  AlignedBytes registers{};
};

/// A Path is some lanes of a warp that stand at the same op of the same frame.
struct Path {
  enum class State : std::uint8_t {
    ready,
    yielded,  ///< The path runs again when no other path of its warp is ready.
    at_barrier,
    at_collective,
    at_whole_warp_op
  };
  const Op* op = nullptr;
  Frame* frame = nullptr;
  Mask lanes = 0;
  State state = State::ready;
  std::uint8_t barrier = 0;

  [[nodiscard]] bool can_run() const { return state == State::ready || state == State::yielded; }
  /// Lets the path go on from the op at which it waits.
  void resume() {
    ++op;
    state = State::ready;
  }
};

/// A PendingCopy is one lane's `cp.async`, which takes effect when the lane waits for its group.
struct PendingCopy {
  const Op* op = nullptr;
  std::uint32_t lane = 0;
  std::uint32_t group = 0;
  std::uint32_t shared_address = 0;
  std::array<std::byte, 16> bytes{};
};

struct Block;

struct Warp {
  /// The first base is that of the running frame's registers, and the second that of the constants.
  std::array<std::byte*, 2> bases{};
  Block* block = nullptr;
  Frame* frame = nullptr;
  std::uint32_t index = 0;
  Mask living = 0;
  Mask active = 0;  ///< These lanes are on the running path, whatever an op's guard says.

  std::vector<Path> paths;
  std::vector<std::unique_ptr<Frame>> frames;
  /// Each lane's local memory takes `local_stride` bytes, one lane after another.
  AlignedBytes local;
  std::uint32_t local_stride = 0;
  std::vector<PendingCopy> pending_copies;
  PerLane<std::uint32_t> committed_groups{};
  std::int32_t turns_left = 0;  ///< Loops and calls use these up, and the warp then yields.
  bool has_yielded = false;
  bool is_at_barrier = false;  ///< A barrier has counted the warp, and holds all its lanes.

  void enter(Frame& next) {
    frame = &next;
    bases[0] = next.registers.data();
  }
  /// Gives one lane's local memory, from the start of a frame on.
  std::byte* local_of(unsigned lane, const Frame& owner) {
    return local.data() + std::size_t{lane} * local_stride + owner.local_base;
  }

  /// T is std::uint64_t for a wide operand, and std::uint32_t for any other.
  template <class T>
  [[nodiscard]] T* storage(const Operand& operand) const {
    return reinterpret_cast<T*>(bases[operand.is_constant ? 1 : 0] + operand.offset);
  }
  [[nodiscard]] Mask predicate(const Operand& operand) const { return *storage<Mask>(operand); }
  void set_predicate(const Operand& operand, Mask value, Mask lanes) const {
    Mask& stored = *storage<Mask>(operand);
    stored = (stored & ~lanes) | (value & lanes);
  }

  /// Gives one lane's value of any operand, zero-extended from the width of its type.
  [[nodiscard]] std::uint64_t get(const Operand& operand, unsigned lane) const {
    if (operand.is_predicate()) return (predicate(operand) >> lane) & 1U;
    return low_bits(operand.is_wide ? storage<std::uint64_t>(operand)[lane]
                                    : storage<std::uint32_t>(operand)[lane],
                    operand.bits);
  }
  /// Fills the whole register, so a signed value for a wider register must be sign-extended.
  void set(const Operand& operand, unsigned lane, std::uint64_t value) const {
    if (operand.is_predicate()) {
      set_predicate(operand, value != 0 ? all_lanes : 0, lane_bit(lane));
    } else if (operand.is_wide) {
      storage<std::uint64_t>(operand)[lane] = value;
    } else {
      storage<std::uint32_t>(operand)[lane] = static_cast<std::uint32_t>(value);
    }
  }

  [[nodiscard]] std::string thread_name(unsigned lane) const;
};

/// Visits each value that an operand has among the lanes, with the lanes that have it.
template <class Visit>
void for_each_value(const Warp& warp, const Operand& operand, Mask lanes, const Visit& visit) {
  while (lanes != 0) {
    const std::uint64_t value = warp.get(operand, first_lane(lanes));
    Mask alike = 0;
    for_each_lane(lanes, [&](unsigned lane) {
      if (warp.get(operand, lane) == value) alike |= lane_bit(lane);
    });
    visit(value, alike);
    lanes &= ~alike;
  }
}

struct Barrier {
  std::uint32_t warps = 0;           ///< So many warps have arrived.
  std::uint32_t expected_warps = 0;  ///< This is 0 where the barrier waits for every living warp.
  std::uint32_t counted_warps = 0;   ///< This mask has a bit for each warp that has arrived.
  bool has_false = false;
  std::uint32_t true_threads = 0;
};

/// A WatchedWrite holds what memory held before a write, to tell whether the write changed it.
struct WatchedWrite {
  const std::byte* place = nullptr;
  std::uint32_t bytes = 0;
  std::array<std::byte, 16> before{};
};

struct Block {
  LaunchState& launch;
  Dim3 index{};
  std::uint64_t number = 0;  ///< Blocks are numbered along x first.
  AlignedBytes shared{};
  std::vector<Warp> warps{};
  std::uint32_t living_warps = 0;  ///< This mask has a bit for each warp.
  std::array<Barrier, barriers_of_block> barriers{};
  /// With a monitor, a bad access reads zeros from here or writes here, and the kernel goes on.
  alignas(64) std::array<std::byte, 64> scratch{};

  // The remaining members tell a block that waits for ever from one that makes progress.
  bool is_watched = false;
  bool has_changed = false;  ///< Watched memory has changed, or a thread has read a clock.
  std::vector<WatchedWrite> watched_writes{};
  std::size_t register_hash = 0;
  std::uint32_t still_rounds = 0;
};

}  // namespace twinkern::emulator
