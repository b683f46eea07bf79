#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// An instruction is decoded once into one or more ops. An op acts on all the lanes of a warp.
namespace twinkern::emulator {

constexpr unsigned warp_size = 32;
/// A Mask has one bit for each lane.
using Mask = std::uint32_t;
constexpr Mask all_lanes = ~Mask{0};
template <class T>
using PerLane = std::array<T, warp_size>;

constexpr Mask lane_bit(unsigned lane) { return Mask{1} << lane; }
constexpr bool has_lane(Mask lanes, unsigned lane) { return (lanes & lane_bit(lane)) != 0; }
constexpr unsigned first_lane(Mask lanes) { return std::countr_zero(lanes) % warp_size; }

/// A table of the lanes' bits lets the compiler vectorise a test of a mask.
template <class Word>
inline constexpr PerLane<Word> lane_bits = [] {
  PerLane<Word> bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

/// Visits the lanes of a mask from the lowest up.
template <class Visit>
void for_each_lane(Mask lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(first_lane(lanes));
}

enum class Role : std::uint8_t {
  read,
  written,
  discarded  ///< The register is written, and nothing in its function reads it.
};

/// An Operand is a register or a constant. A predicate is stored as one Mask. Any other value is
/// stored lane after lane, in 32 bits or in 64, and the bits beyond its type's may hold anything.
struct Operand {
  /// This is a byte offset. Until its function is laid out, a register has its number here.
  std::uint32_t offset = 0;
  std::uint8_t bits = 0;  ///< This is the width of the type with which the instruction uses it.
  bool is_wide = false;   ///< Each lane is stored in 64 bits.
  bool is_constant = false;
  Role role = Role::read;

  [[nodiscard]] bool is_predicate() const { return bits == 1; }
};

/// The scheduler itself carries out every op whose flow is not `next`.
enum class Flow : std::uint8_t {
  next,
  branch,
  indexed_branch,
  call,
  return_to_caller,
  exit,
  barrier,     ///< The op's state is a BarrierOp.
  collective,  ///< The op's state is a Collective.
  whole_warp   ///< The handler runs once all the warp's living lanes have come to the op.
};

struct Op;
struct Warp;
using Handler = void (*)(const Op& op, Warp& warp, Mask lanes);

constexpr std::uint32_t no_source = UINT32_MAX;

/// OpDetails hold what an op does not need each time that it runs.
struct OpDetails {
  std::string opcode{};
  std::uint32_t ptx_line = 0;
  std::uint32_t source = no_source;  ///< This is an index into KernelCode::source_lines.
  std::uint32_t function = 0;        ///< This is an index into KernelCode::functions.
  Flow flow = Flow::next;
  Handler run = nullptr;
  std::shared_ptr<const void> state{};
  std::vector<Operand> operands{};
  std::optional<Operand> guard{};
  bool is_guard_negated = false;
  /// A branch's targets are numbers of labels at first, and indices of ops once it is laid out.
  std::vector<std::uint32_t> targets{};

  /// The result may change through no act of the thread's, as a volatile load's or a clock's does.
  bool observes_others = false;
  /// The op observes others, and its result decides whether a loop around it goes on.
  bool is_polled = false;
  /// This operand of a compare-and-swap holds the expected value.
  std::optional<std::uint32_t> expected_operand{};
  /// The op's result becomes the expected value of a compare-and-swap, which verifies it.
  bool feeds_compare_and_swap = false;
  /// The op is the backward branch of a loop that waits for another thread or for a clock.
  bool closes_polling_loop = false;
};

struct Op {
  Handler run = nullptr;
  const void* state = nullptr;
  const Operand* operands = nullptr;
  const OpDetails* details = nullptr;
  const Op* target = nullptr;
  std::uint32_t guard_offset = 0;
  Flow flow = Flow::next;
  bool is_guarded = false;
  bool is_guard_negated = false;
  bool closes_polling_loop = false;

  const Operand& operator[](std::size_t index) const { return operands[index]; }
  template <class State>
  [[nodiscard]] const State& state_as() const {
    return *static_cast<const State*>(state);
  }
};

}  // namespace twinkern::emulator
