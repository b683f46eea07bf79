// This family is atom and red.
#include <algorithm>
#include <cmath>

#include "emulator/instructions/families.hpp"
#include "emulator/instructions/memory_modifiers.hpp"
#include "emulator/instructions/real/host_reals.hpp"
#include "emulator/instructions/real_formats.hpp"
#include "emulator/run/locate.hpp"

namespace twinkern::emulator {
namespace {

struct AtomicInputs {
  std::uint64_t old;
  std::uint64_t value;
  std::uint64_t replacement;  ///< Only a compare-and-swap has this.
  Type type;
  bool is_in_global_memory;
};
using AtomicRule = std::uint64_t (*)(const AtomicInputs&);

/// Global memory's adder flushes subnormal numbers, and shared memory's does not.
std::uint64_t atomic_f32_sum(const AtomicInputs& in) {
  const float threshold = flush_threshold(in.is_in_global_memory);
  const auto real = [&](std::uint64_t bits) {
    return flushed(std::bit_cast<float>(static_cast<std::uint32_t>(bits)), threshold);
  };
  return std::bit_cast<std::uint32_t>(
      with_card_nan(flushed(real(in.old) + real(in.value), threshold)));
}

/// Global memory's adder passes a NaN on unchanged, and prefers the operand's to the old one.
std::uint64_t atomic_f64_sum(const AtomicInputs& in) {
  const auto old = std::bit_cast<double>(in.old);
  const auto value = std::bit_cast<double>(in.value);
  if (in.is_in_global_memory && std::isunordered(old, value))
    return std::isnan(value) ? in.value : in.old;
  return std::bit_cast<std::uint64_t>(std::isnan(old + value) ? first_nan(old, value)
                                                              : old + value);
}

template <bool IsMaximum>
std::uint64_t narrow_extreme(Type half, std::uint64_t a, std::uint64_t b) {
  return rounded_bits(half, real_extreme<IsMaximum>(real_value(half, a), real_value(half, b)),
                      RoundingMode::nearest);
}

template <auto Combine>
std::uint64_t atomic_on_halves(const AtomicInputs& in) {
  const Type half = in.type == Type::f16 || in.type == Type::f16x2 ? Type::f16 : Type::bf16;
  return Combine(half, in.old & 0xffffU, in.value & 0xffffU) |
         Combine(half, in.old >> 16U, in.value >> 16U) << 16U;
}

bool is_old_less(const AtomicInputs& in) {
  const unsigned bits = bits_of(in.type);
  return is_signed(in.type) ? sign_extended(in.old, bits) < sign_extended(in.value, bits)
                            : in.old < in.value;
}

AtomicRule real_atomic_rule(Instruction& in, Type type) {
  if (type == Type::f32 || type == Type::f64) {
    in.take_one({"add"});
    return type == Type::f32 ? atomic_f32_sum : atomic_f64_sum;
  }
  in.take_one({"noftz"});
  if (in.take("min")) return atomic_on_halves<narrow_extreme<false>>;
  if (in.take("max")) return atomic_on_halves<narrow_extreme<true>>;
  in.take_one({"add"});
  return atomic_on_halves<add_narrow>;
}

AtomicRule integer_atomic_rule(Instruction& in) {
  using In = const AtomicInputs&;
  if (in.take("add")) return [](In x) { return x.old + x.value; };
  if (in.take("and")) return [](In x) { return x.old & x.value; };
  if (in.take("or")) return [](In x) { return x.old | x.value; };
  if (in.take("xor")) return [](In x) { return x.old ^ x.value; };
  if (in.take("exch")) return [](In x) { return x.value; };
  if (in.take("cas")) return [](In x) { return x.old == x.value ? x.replacement : x.old; };
  if (in.take("min")) return [](In x) { return is_old_less(x) ? x.old : x.value; };
  if (in.take("max")) return [](In x) { return is_old_less(x) ? x.value : x.old; };
  if (in.take("inc")) return [](In x) { return x.old >= x.value ? 0 : x.old + 1; };
  in.take_one({"dec"});
  return [](In x) { return x.old == 0 || x.old > x.value ? x.value : x.old - 1; };
}

/// The op's operands are the address, the values, their destinations and the replacement.
template <class Word>
struct AtomicOp {
  Access access;
  AtomicRule rule;
  Type type;

  void operator()(const Op& op, const Warp& warp, Mask lanes) const {
    Addresses addresses;
    Pointers pointers;
    generic_addresses(op, warp, access.address, addresses);
    locate(op, warp, access, lanes, addresses, pointers);
    while (lanes != 0) {
      // Neighbouring lanes at one address share a single atomic operation of the host's.
      const unsigned first = first_lane(lanes);
      Mask run = 0;
      for (; lanes != 0 && pointers[first_lane(lanes)] == pointers[first]; lanes &= lanes - 1)
        run |= lane_bit(first_lane(lanes));
      for (std::uint32_t k = 0; k < access.values; ++k) {
        update(op, warp, run, k, reinterpret_cast<Word*>(pointers[first])[k],
               window_of(addresses[first]) == Window::none);
      }
    }
  }

  void update(const Op& op, const Warp& warp, Mask lanes, std::uint32_t element, Word& place,
              bool is_global) const {
    const std::atomic_ref<Word> memory(place);
    const Operand& values = op[access.first_value + element];
    const Operand& replacements = op[access.first_value + 2 * access.values];
    PerLane<Word> seen;
    Word before = memory.load();
    while (true) {
      Word after = before;
      for_each_lane(lanes, [&](unsigned lane) {
        seen[lane] = after;
        after =
            rule({after, warp.get(values, lane), warp.get(replacements, lane), type, is_global});
      });
      // No other thread of the host's reaches a block's shared memory.
      if (!is_global) place = after;
      if (!is_global || memory.compare_exchange_weak(before, after)) break;
    }
    const Operand& destination = op[access.first_value + access.values + element];
    if (destination.role == Role::discarded) return;
    for_each_lane(lanes, [&](unsigned lane) { warp.set(destination, lane, seen[lane]); });
  }
};

/// A vector's elements are done in turn, so no result may go to a later element's register.
void require_values_outlive_results(Instruction& in, const Access& access) {
  const auto operands = std::span(in.op().operands).subspan(access.first_value);
  for (std::size_t later = 1; later < access.values; ++later) {
    for (const Operand& result : operands.subspan(access.values, later)) {
      if (!operands[later].is_constant && operands[later].offset == result.offset)
        in.refuse("with a result in the register of a later value");
    }
  }
}

}  // namespace

bool decode_atomic(Instruction& in) {
  if (in.root() != "atom" && in.root() != "red") return false;
  const bool returns = in.root() == "atom";
  const bool swaps = in.has("cas");
  Access access{.kind = AccessKind::atomic, .order = take_order(in, Order::relaxed)};
  const Space space = in.take_space();
  take_cache_hints(in);
  access.values = in.take("v8") ? 8 : in.take_vector_length();
  const Type type =
      in.take_type({Type::b16, Type::b32, Type::b64, Type::u32, Type::u64, Type::s32, Type::s64,
                    Type::f16, Type::f16x2, Type::bf16, Type::bf16x2, Type::f32, Type::f64});
  const AtomicRule rule = is_real(type) ? real_atomic_rule(in, type) : integer_atomic_rule(in);
  access.bytes = access.values * bytes_of(type);
  if (access.bytes > 16) in.refuse();
  const std::size_t first = returns ? 1 : 0;
  access.address = in.address(first, space);
  access.first_value = in.op().operands.size();
  for (std::size_t k = 0; k < access.values; ++k) in.source({first + 1, k}, type);
  for (std::size_t k = 0; k < access.values; ++k)
    returns ? in.destination({0, k}, type) : in.sink(type);
  swaps ? in.source(first + 2, type) : in.constant(0, Type::b32);
  require_values_outlive_results(in, access);
  if (swaps) in.op().expected_operand = access.first_value;
  in.op().observes_others = returns;
  if (bytes_of(type) == 2) in.emit(AtomicOp<std::uint16_t>{access, rule, type});
  if (bytes_of(type) == 4) in.emit(AtomicOp<std::uint32_t>{access, rule, type});
  if (bytes_of(type) == 8) in.emit(AtomicOp<std::uint64_t>{access, rule, type});
  return true;
}

}  // namespace twinkern::emulator
