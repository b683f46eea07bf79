// This family is mov, and the instructions that convert and test addresses.
#include "emulator/decode/function_builder.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/lanewise.hpp"
#include "emulator/instructions/special_registers.hpp"
#include "emulator/run/locate.hpp"

namespace twinkern::emulator {
namespace {

void emit_register_copy(Instruction& in) {
  const Operand& destination = in.op().operands.at(0);
  if (destination.is_predicate()) {
    in.emit([](const Op& op, const Warp& warp, Mask lanes) {
      warp.set_predicate(op[0], warp.predicate(op[1]), lanes);
    });
  } else if (destination.is_wide) {
    emit_vectorised(in, [](std::uint64_t a) { return a; });
  } else {
    emit_vectorised(in, [](std::uint32_t a) { return a; });
  }
}

Type packed_part(const Instruction& in, Type whole, std::size_t parts) {
  if ((parts != 2 && parts != 4) || bits_of(whole) < 8 * parts || bits_of(whole) > 64) in.refuse();
  return untyped(bits_of(whole) / parts);
}

void decode_pack(Instruction& in, Type whole) {
  const std::size_t parts = in.element_count(1);
  const Type part = packed_part(in, whole, parts);
  in.destination(0, whole);
  for (std::size_t k = 0; k < parts; ++k) in.source({1, k}, part);
  if (part == Type::b32) {
    emit_vectorised(
        in, [](std::uint32_t low, std::uint32_t high) { return std::uint64_t{high} << 32U | low; });
  } else if (part == Type::b16 && parts == 2) {
    emit_vectorised(
        in, [](std::uint32_t low, std::uint32_t high) { return high << 16U | (low & 0xffffU); });
  } else {
    emit_per_lane(in, [parts, bits = bits_of(part)](LaneValues& values) {
      for (std::size_t k = 0; k < parts; ++k) values[0] |= values[k + 1] << (k * bits);
    });
  }
}

/// Each part is an op of its own, which is safe as no part can be the whole's register.
void decode_unpack(Instruction& in, Type whole) {
  const std::size_t parts = in.element_count(0);
  const Type part = packed_part(in, whole, parts);
  for (std::size_t k = 0; k < parts; ++k) {
    in.destination({0, k}, part);
    in.source(1, whole);
    const std::size_t shift = k * bits_of(part);
    if (bits_of(whole) == 64) {
      emit_vectorised(in,
                      [shift](std::uint64_t a) { return static_cast<std::uint32_t>(a >> shift); });
    } else {
      emit_vectorised(in, [shift](std::uint32_t a) { return a >> shift; });
    }
  }
}

/// The elements are copied in one op, since a destination may also be a later source.
void decode_vector_move(Instruction& in, Type element, std::size_t length) {
  for (std::size_t k = 0; k < length; ++k) in.destination({0, k}, element);
  for (std::size_t k = 0; k < length; ++k) in.source({1, k}, element);
  emit_per_lane(in, [length](LaneValues& values) {
    for (std::size_t k = 0; k < length; ++k) values[k] = values[length + k];
  });
}

void decode_mov(Instruction& in) {
  const unsigned length = in.take_vector_length();
  const Type type = in.take_type();
  if (type == Type::b128) return decode_vector_move(in, Type::b64, 2);
  if (length > 1) return decode_vector_move(in, type, length);
  if (in.element_count(1) > 1) return decode_pack(in, type);
  if (in.element_count(0) > 1) return decode_unpack(in, type);
  in.destination(0, type);
  const Term& from = in.term(1);
  if (!from.is_negated && from.value == 0 && !in.function().names().find_register(from.name) &&
      emit_special_register(in, from.name)) {
    in.take_term(1);
    return;
  }
  in.source(1, type);
  emit_register_copy(in);
}

Window take_window(Instruction& in) {
  const Space space = in.take_space();
  if (space == Space::generic) in.refuse();
  return window_of(space);
}

void decode_cvta(Instruction& in) {
  const bool leaves_generic = in.take("to");
  const std::uint64_t base = window_base(take_window(in));
  in.operands(in.take_type({Type::u64}), {Type::u64});
  if (base == 0) return emit_register_copy(in);
  if (leaves_generic) return emit_vectorised(in, [base](std::uint64_t a) { return a - base; });
  emit_vectorised(in, [base](std::uint64_t a) { return a + base; });
}

void decode_isspacep(Instruction& in) {
  const Window window = take_window(in);
  in.operands(Type::pred, {Type::u64});
  emit_per_lane(in, [window](LaneValues& values) {
    // The window of a kernel's parameters lies within that of global memory.
    const Window found = window_of(values[1]);
    values[0] = found == window || (found == Window::parameter && window == Window::none) ? 1 : 0;
  });
}

}  // namespace

bool decode_move(Instruction& in) {
  if (in.root() == "mov") {
    decode_mov(in);
  } else if (in.root() == "cvta") {
    decode_cvta(in);
  } else if (in.root() == "isspacep") {
    decode_isspacep(in);
  } else {
    return false;
  }
  return true;
}

}  // namespace twinkern::emulator
