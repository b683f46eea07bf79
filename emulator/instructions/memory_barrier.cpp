// This family is mbarrier, behind cuda::barrier and cuda::pipeline.
#include "emulator/instructions/memory_barrier.hpp"

#include <cstring>

#include "emulator/instructions/families.hpp"
#include "emulator/instructions/lanewise.hpp"
#include "emulator/instructions/memory_modifiers.hpp"
#include "emulator/run/fault.hpp"
#include "emulator/run/locate.hpp"

namespace twinkern::emulator {
namespace {

/// The manual leaves the layout of a barrier's 64 bits open. The state of an arrival is a copy.
struct BarrierWord {
  std::uint64_t pending : 20;
  std::uint64_t expected : 20;
  std::uint64_t awaited_bytes : 22;
  std::uint64_t is_invalid : 1;
  std::uint64_t phase : 1;

  void advance_if_complete() {
    if (pending != 0 || awaited_bytes != 0) return;
    pending = expected;
    phase ^= 1U;
  }
};
constexpr std::uint64_t most_arrivals = (1U << 20U) - 1;

/// Emits an op that sets its operand 0 to `act(barrier, value)` for one lane after another, where
/// the value is its operand 1. `act` gives nothing for a use that the manual forbids.
template <class Act>
void emit_barrier_use(Instruction& in, std::size_t address, AccessKind kind, Order order, Act act) {
  const Space space = in.take_space();
  if (space != Space::shared && space != Space::generic) in.refuse();
  in.take_type({Type::b64});
  const Access access{in.address(address, space), kind, sizeof(BarrierWord), take_order(in, order)};
  in.emit([access, act](const Op& op, const Warp& warp, Mask lanes) {
    Pointers pointers;
    locate(op, warp, access, lanes, pointers);
    for_each_lane(lanes, [&](unsigned lane) {
      BarrierWord barrier;
      std::memcpy(&barrier, pointers[lane], sizeof barrier);
      const bool is_valid = barrier.is_invalid == 0 || access.kind == AccessKind::write;
      const std::optional<std::uint64_t> result = act(barrier, warp.get(op[1], lane));
      if (!is_valid || !result)
        throw_fault(KernelFault::Kind::other, "Invalid mbarrier, or count for it", op, warp, lane);
      if (access.kind != AccessKind::read) std::memcpy(pointers[lane], &barrier, sizeof barrier);
      warp.set(op[0], lane, *result);
    });
  });
}

void emit_arrival(Instruction& in, std::size_t address, bool drops) {
  const bool expects_bytes = in.take("expect_tx");
  emit_barrier_use(in, address, AccessKind::atomic, Order::release,
                   [=](BarrierWord& barrier, std::uint64_t count) -> std::optional<std::uint64_t> {
                     if (expects_bytes) barrier.awaited_bytes += std::exchange(count, 1);
                     const auto state = std::bit_cast<std::uint64_t>(barrier);
                     if (count > barrier.pending) return std::nullopt;
                     if (drops) barrier.expected -= count;
                     barrier.pending -= count;
                     barrier.advance_if_complete();
                     return state;
                   });
}

void decode_barrier_bytes(Instruction& in, bool completes) {
  in.sink(Type::b32);
  in.source(1, Type::u32);
  emit_barrier_use(
      in, 0, AccessKind::atomic, Order::relaxed,
      [completes](BarrierWord& barrier, std::uint64_t bytes) -> std::optional<std::uint64_t> {
        if (bytes > most_arrivals) return std::nullopt;
        barrier.awaited_bytes += completes ? -bytes : bytes;
        barrier.advance_if_complete();
        return 0;
      });
}

void decode_barrier_setup(Instruction& in, bool initialises) {
  in.sink(Type::b32);
  initialises ? in.source(1, Type::u32) : in.constant(0, Type::u32);
  // cuda::pipeline invalidates a barrier with nothing to order that after its warp's last arrivals.
  emit_barrier_use(
      in, 0, AccessKind::write, initialises ? Order::weak : Order::relaxed,
      [initialises](BarrierWord& barrier, std::uint64_t count) -> std::optional<std::uint64_t> {
        barrier = {count, count, 0, initialises ? 0U : 1U, 0};
        if (count > most_arrivals) return std::nullopt;
        return 0;
      });
}

void decode_barrier_test(Instruction& in) {
  const bool has_parity = in.take("parity");
  in.destination(0, Type::pred);
  in.source(2, has_parity ? Type::b32 : Type::b64);
  // A wait may return at once, whatever time it is given.
  if (in.operand_count() > 3) in.take_term(3);
  in.op().observes_others = true;
  emit_barrier_use(in, 1, AccessKind::read, Order::acquire,
                   [has_parity](const BarrierWord& barrier, std::uint64_t state) {
                     const std::uint64_t phase =
                         has_parity ? state & 1U : std::bit_cast<BarrierWord>(state).phase;
                     return std::optional<std::uint64_t>(barrier.phase != phase);
                   });
}

}  // namespace

void decode_arrival_of_copies(Instruction& in) {
  in.take_one({"arrive"});
  in.sink(Type::b64);
  // Without .noinc the pending count first grows by one, which the arrival takes away again.
  in.constant(in.take("noinc") ? 1 : 0, Type::u32);
  emit_arrival(in, 0, false);
}

bool decode_memory_barrier(Instruction& in) {
  if (in.root() != "mbarrier") return false;
  const std::string_view action =
      in.take_one({"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait",
                   "pending_count", "expect_tx", "complete_tx"});
  if (action == "init" || action == "inval") {
    decode_barrier_setup(in, action == "init");
  } else if (action.ends_with("wait")) {
    decode_barrier_test(in);
  } else if (action.ends_with("_tx")) {
    decode_barrier_bytes(in, action == "complete_tx");
  } else if (action == "pending_count") {
    in.operands(Type::u32, {in.take_type({Type::b64})});
    emit_per_lane(
        in, [](LaneValues& values) { values[0] = std::bit_cast<BarrierWord>(values[1]).pending; });
  } else {
    in.take("noComplete");
    in.destination(0, Type::b64);
    in.operand_count() > 2 ? in.source(2, Type::u32) : in.constant(1, Type::u32);
    emit_arrival(in, 1, action == "arrive_drop");
  }
  return true;
}

}  // namespace twinkern::emulator
