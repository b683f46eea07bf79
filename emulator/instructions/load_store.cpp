// This family is ld, ldu and st, and the instructions that only advise a cache.
#include <cstring>
#include <mutex>

#include "emulator/decode/function_builder.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/lanewise.hpp"
#include "emulator/instructions/memory_modifiers.hpp"
#include "emulator/run/locate.hpp"
#include "ptx_tools/ir/opcodes.hpp"

namespace twinkern::emulator {
namespace {

/// A loop over all the lanes can be unrolled, and one over a mask skips the inactive ones.
template <class Visit>
void for_each_accessing_lane(Mask lanes, const Visit& visit) {
  if (lanes != all_lanes) return for_each_lane(lanes, visit);
#pragma GCC unroll 8
  for (unsigned lane = 0; lane < warp_size; ++lane) visit(lane);
}

template <class Value, class Word>
void load_element(Word* to, const Pointers& pointers, std::size_t offset, Mask lanes) {
  for_each_accessing_lane(lanes, [&](unsigned lane) {
    Value value;
    std::memcpy(&value, pointers[lane] + offset, sizeof value);
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): ld.s8 extends the sign
    to[lane] = static_cast<Word>(value);
  });
}

template <class Value, class Word>
void store_element(const Word* from, const Pointers& pointers, std::size_t offset, Mask lanes) {
  for_each_accessing_lane(lanes, [&](unsigned lane) {
    const auto value = static_cast<Value>(from[lane]);
    std::memcpy(pointers[lane] + offset, &value, sizeof value);
  });
}

/// Blocks publish a flag together with its value in one strong access of up to 16 bytes, which a
/// card never splits. Here it is copied in parts, so no other host thread may come between them.
std::mutex indivisible_transfers;

template <class Value, bool Loads>
void emit_transfer(Instruction& in, const Access& access) {
  // Older code publishes such a pair with .cg, which passes the caches that are not coherent.
  const bool publishes = access.order != Order::weak ||
                         (access.values == 2 && ptx::has_modifier(in.op().opcode, "cg"));
  const bool is_indivisible =
      publishes && access.values > 1 && access.address.space != Space::shared;
  emit_for_host(in, [access, is_indivisible](const Op& op, const Warp& warp, Mask lanes) {
    alignas(32) Pointers pointers;
    locate(op, warp, access, lanes, pointers);
    std::unique_lock lock(indivisible_transfers, std::defer_lock);
    if (is_indivisible) lock.lock();
    const auto transfer = [&](auto* values, std::size_t offset) {
      if constexpr (Loads) {
        load_element<Value>(values, pointers, offset, lanes);
      } else {
        store_element<Value>(values, pointers, offset, lanes);
      }
    };
    for (std::uint32_t k = 0; k < access.values; ++k) {
      const Operand& operand = op[access.first_value + k];
      if (sizeof(Value) == 8 || operand.is_wide) {
        transfer(warp.storage<std::uint64_t>(operand), k * sizeof(Value));
      } else {
        transfer(warp.storage<std::uint32_t>(operand), k * sizeof(Value));
      }
    }
  });
}

template <bool Loads>
void emit_unsigned_transfer(Instruction& in, const Access& access, unsigned bytes) {
  if (bytes == 1) return emit_transfer<std::uint8_t, Loads>(in, access);
  if (bytes == 2) return emit_transfer<std::uint16_t, Loads>(in, access);
  if (bytes == 4) return emit_transfer<std::uint32_t, Loads>(in, access);
  emit_transfer<std::uint64_t, Loads>(in, access);
}

/// Nearly every kernel begins by loading its parameters, which are the same for all lanes.
bool emit_parameter_load(Instruction& in, const Access& access, Type type) {
  const Operand& base = in.op().operands[access.address.operand];
  if (access.address.space != Space::parameter || !base.is_constant || access.values > 1 ||
      is_signed(type))
    return false;
  const KernelCode& code = in.function().kernel().code();
  std::uint32_t offset = 0;
  std::memcpy(&offset, &code.constants[base.offset], sizeof offset);
  if (std::uint64_t{offset} + access.bytes > code.parameter_bytes || offset % access.bytes != 0 ||
      access.bytes < 4)
    return false;
  emit_for_host(in, [offset, access](const Op& op, const Warp& warp, Mask lanes) {
    const std::byte* place = warp.block->launch.parameters.data() + offset;
    broadcast(warp, op[access.first_value], lanes,
              access.bytes == 8 ? *reinterpret_cast<const std::uint64_t*>(place)
                                : *reinterpret_cast<const std::uint32_t*>(place));
  });
  return true;
}

void emit_load(Instruction& in, const Access& access, Type type) {
  in.op().observes_others = access.order != Order::weak;
  if (emit_parameter_load(in, access, type)) return;
  if (type == Type::s8) return emit_transfer<std::int8_t, true>(in, access);
  if (type == Type::s16) return emit_transfer<std::int16_t, true>(in, access);
  if (type == Type::s32) return emit_transfer<std::int32_t, true>(in, access);
  emit_unsigned_transfer<true>(in, access, bytes_of(type));
}

/// The host's plain accesses may be reordered, so an acquire or a release needs a fence of its own.
void emit_host_fence(Instruction& in) {
  in.emit(
      [](const Op&, const Warp&, Mask) { std::atomic_thread_fence(std::memory_order_acq_rel); });
}

void decode_transfer(Instruction& in, bool loads) {
  Access access{.kind = loads ? AccessKind::read : AccessKind::write,
                .order = take_order(in, Order::weak)};
  const Space space = in.take_space();
  // A load with .cv fetches anew each time, as a volatile one does.
  if (in.take("cv")) access.order = Order::is_volatile;
  in.take_any({"ca", "cg", "cs", "lu", "wb", "wt"});
  access.is_through_read_only_cache = in.take("nc");
  take_cache_hints(in);
  access.values = in.take_vector_length();
  Type type = in.take_type();
  access.bytes = access.values * bytes_of(type);
  if (access.bytes == 0 || access.bytes > 16) in.refuse();
  if (type == Type::b128) {
    type = Type::b64;
    access.values = 2;
  }
  if (access.order == Order::release) emit_host_fence(in);
  access.address = in.address(loads ? 1 : 0, space);
  access.first_value = in.op().operands.size();
  for (std::size_t k = 0; k < access.values; ++k) {
    if (loads) in.destination({0, k}, type, Fit::at_least);
    if (!loads) in.source({1, k}, type, Fit::at_least);
  }
  if (!loads) return emit_unsigned_transfer<false>(in, access, bytes_of(type));
  emit_load(in, access, type);
  if (access.order == Order::acquire) emit_host_fence(in);
}

/// A prefetch of an invalid address is no fault, so nothing is emitted.
void decode_prefetch(Instruction& in) {
  in.take_space();
  in.take_any({"L1", "L2"});
  take_cache_hints(in);
  in.take_term(0);
}

void decode_createpolicy(Instruction& in) {
  in.take_one({"fractional"});
  take_cache_hints(in);
  in.destination(0, in.take_type({Type::b64}));
  if (in.operand_count() > 1) in.take_term(1);
  in.emit([](const Op& op, const Warp& warp, Mask lanes) { broadcast(warp, op[0], lanes, 0); });
}

}  // namespace

bool decode_load_store(Instruction& in) {
  const std::string_view root = in.root();
  if (root == "ld" || root == "ldu" || root == "st") {
    decode_transfer(in, root != "st");
  } else if (root == "prefetch" || root == "prefetchu") {
    decode_prefetch(in);
  } else if (root == "createpolicy") {
    decode_createpolicy(in);
  } else {
    return false;
  }
  return true;
}

}  // namespace twinkern::emulator
