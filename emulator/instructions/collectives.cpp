#include <algorithm>

#include "emulator/instructions/families.hpp"
#include "emulator/run/warp.hpp"

// In these instructions, the lanes of a warp exchange values.
namespace twinkern::emulator {
namespace {

/// Appends the two destinations of `d|p` as operands 0 and 1.
void append_value_and_predicate(Instruction& in) {
  in.destination(0, Type::b32);
  if (in.element_count(0) > 1) {
    in.destination({0, 1}, Type::pred);
  } else {
    in.sink(Type::pred);
  }
}

/// PTX leaves undefined what happens when a lane is not in its own member mask. If all the lanes
/// give the same mask, a card's votes, matches and reductions count every one of them.
void include_outside_lanes(Exchange& exchange) {
  const Mask first = exchange.members[first_lane(exchange.lanes)];
  if (first == exchange.lanes) return;
  bool are_alike = true;
  for_each_lane(exchange.lanes,
                [&](unsigned lane) { are_alike &= exchange.members[lane] == first; });
  if (are_alike) exchange.members.fill(exchange.lanes);
}

/// Emits a collective that calls `compute(exchange, lane)` for each lane. A form with `.sync` has
/// its member mask as its last operand.
template <class Compute>
void emit_exchange(Instruction& in, bool has_members, Compute compute) {
  Collective collective{[compute](Exchange& exchange) {
    include_outside_lanes(exchange);
    for_each_lane(exchange.lanes, [&](unsigned lane) { compute(exchange, lane); });
  }};
  if (has_members) collective.members_operand = in.source(in.operand_count() - 1, Type::b32);
  in.emit_collective(std::move(collective));
}

template <class Choose>
void emit_shuffle(Instruction& in, bool has_members, bool is_upwards, Choose choose) {
  emit_exchange(in, has_members, [=](Exchange& exchange, unsigned lane) {
    auto& [result, is_in_range, value, distance, bounds, members] = exchange.values;
    const auto own = static_cast<int>(lane);
    const auto segment = static_cast<int>((bounds[lane] >> 8U) % warp_size);
    const int limit = (own & segment) | (static_cast<int>(bounds[lane] % warp_size) & ~segment);
    const int chosen = choose(own, static_cast<int>(distance[lane] % warp_size), segment);
    const bool is_valid = is_upwards ? chosen >= limit : chosen <= limit;
    const unsigned from = is_valid ? chosen : lane;
    // PTX leaves undefined what comes from a lane that is not here. A card gives 0.
    result[lane] = has_lane(exchange.lanes, from) ? value[from] : 0;
    is_in_range[lane] = is_valid ? 1 : 0;
  });
}

void decode_shuffle(Instruction& in) {
  const bool has_members = in.take("sync");
  const std::string_view mode = in.take_one({"up", "down", "bfly", "idx"});
  in.take_type({Type::b32});
  append_value_and_predicate(in);
  for (const std::size_t operand : {1, 2, 3}) in.source(operand, Type::b32);
  if (mode == "up") {
    emit_shuffle(in, has_members, true, [](int lane, int by, int) { return lane - by; });
  } else if (mode == "down") {
    emit_shuffle(in, has_members, false, [](int lane, int by, int) { return lane + by; });
  } else if (mode == "bfly") {
    emit_shuffle(in, has_members, false, [](int lane, int by, int) { return lane ^ by; });
  } else {
    emit_shuffle(in, has_members, false, [](int lane, int index, int segment) {
      return (lane & segment) | (index & ~segment);
    });
  }
}

Mask members_with_value(const Exchange& exchange, unsigned lane, std::size_t operand,
                        std::uint64_t value) {
  Mask found = 0;
  for_each_lane(exchange.members[lane], [&](unsigned other) {
    if (exchange.values[operand][other] == value) found |= lane_bit(other);
  });
  return found;
}

/// Emits a collective whose operand 0 is `reduce(exchange, lane)`. That must be the same for lanes
/// with the same members, so that it need not be computed for each.
template <class Reduce>
void emit_group_result(Instruction& in, bool has_members, Reduce reduce) {
  emit_exchange(in, has_members, [reduce](Exchange& exchange, unsigned lane) {
    const bool is_known = lane > 0 && has_lane(exchange.lanes, lane - 1) &&
                          exchange.members[lane - 1] == exchange.members[lane];
    exchange.values[0][lane] = is_known ? exchange.values[0][lane - 1] : reduce(exchange, lane);
  });
}

void decode_vote(Instruction& in) {
  const bool has_members = in.take("sync");
  const std::string_view mode = in.take_one({"all", "any", "uni", "ballot"});
  const bool is_ballot = mode == "ballot";
  in.operands(in.take_type({is_ballot ? Type::b32 : Type::pred}), {Type::pred});
  const Mask if_none = mode == "uni" ? 1 : 0;
  const Mask if_some = mode == "any" ? 1 : 0;
  emit_group_result(in, has_members, [=](const Exchange& exchange, unsigned lane) -> Mask {
    const Mask yes = members_with_value(exchange, lane, 1, 1);
    if (is_ballot) return yes;
    if (yes == exchange.members[lane]) return 1;
    return yes == 0 ? if_none : if_some;
  });
}

void decode_match(Instruction& in) {
  in.require_architecture(70);
  in.take_one({"sync"});
  const bool is_any = in.take_one({"any", "all"}) == "any";
  const Type type = in.take_type({Type::b32, Type::b64});
  if (is_any) {
    in.operands(Type::b32, {type});
    return emit_exchange(in, true, [](Exchange& exchange, unsigned lane) {
      exchange.values[0][lane] = members_with_value(exchange, lane, 1, exchange.values[1][lane]);
    });
  }
  append_value_and_predicate(in);
  in.source(1, type);
  emit_exchange(in, true, [](Exchange& exchange, unsigned lane) {
    const Mask members = exchange.members[lane];
    const bool agree = members_with_value(exchange, lane, 2, exchange.values[2][lane]) == members;
    exchange.values[0][lane] = agree ? members : 0;
    exchange.values[1][lane] = agree ? 1 : 0;
  });
}

using Combination = std::int64_t (*)(std::int64_t, std::int64_t);

Combination combination_named(std::string_view name) {
  if (name == "add") return [](std::int64_t a, std::int64_t b) { return a + b; };
  if (name == "min") return [](std::int64_t a, std::int64_t b) { return std::min(a, b); };
  if (name == "max") return [](std::int64_t a, std::int64_t b) { return std::max(a, b); };
  if (name == "and") return [](std::int64_t a, std::int64_t b) { return a & b; };
  if (name == "or") return [](std::int64_t a, std::int64_t b) { return a | b; };
  return [](std::int64_t a, std::int64_t b) { return a ^ b; };
}

void decode_warp_reduction(Instruction& in) {
  in.require_architecture(80);
  in.take_one({"sync"});
  const std::string_view logic = in.take_any({"and", "or", "xor"});
  const Combination combine =
      combination_named(logic.empty() ? in.take_one({"add", "min", "max"}) : logic);
  const Type type =
      logic.empty() ? in.take_type({Type::u32, Type::s32}) : in.take_type({Type::b32});
  in.operands(type, {type});
  emit_group_result(in, true, [=](const Exchange& exchange, unsigned lane) {
    std::optional<std::int64_t> result;
    for_each_lane(exchange.members[lane], [&](unsigned other) {
      const std::int64_t value =
          sign_extended(exchange.values[1][other], is_signed(type) ? 32 : 64);
      result = result ? combine(*result, value) : value;
    });
    return static_cast<std::uint32_t>(result.value_or(0));
  });
}

void decode_election(Instruction& in) {
  in.require_architecture(90);
  in.take_one({"sync"});
  in.destination(0, Type::b32);
  in.destination({0, 1}, Type::pred);
  emit_exchange(in, true, [](Exchange& exchange, unsigned lane) {
    const unsigned leader = first_lane(exchange.members[lane]);
    exchange.values[0][lane] = leader;
    exchange.values[1][lane] = leader == lane ? 1 : 0;
  });
}

void decode_active_mask(Instruction& in) {
  in.destination(0, in.take_type({Type::b32}));
  in.emit([](const Op& op, const Warp& warp, Mask lanes) {
    for_each_lane(lanes, [&](unsigned lane) { warp.set(op[0], lane, lanes); });
  });
}

}  // namespace

bool decode_collective(Instruction& in) {
  using Decoder = std::pair<std::string_view, void (*)(Instruction&)>;
  static constexpr std::array<Decoder, 6> decoders{{{"shfl", decode_shuffle},
                                                    {"vote", decode_vote},
                                                    {"match", decode_match},
                                                    {"redux", decode_warp_reduction},
                                                    {"elect", decode_election},
                                                    {"activemask", decode_active_mask}}};
  const auto* found = std::ranges::find(decoders, in.root(), &Decoder::first);
  if (found == decoders.end()) return false;
  found->second(in);
  return true;
}

}  // namespace twinkern::emulator
