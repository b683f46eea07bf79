#include "emulator/instructions/families.hpp"
#include "emulator/instructions/integer_types.hpp"

namespace twinkern::emulator {
namespace {

template <class T>
using DoubleWidth =
    std::conditional_t<sizeof(T) == 8, __uint128_t,
                       std::conditional_t<sizeof(T) == 4, std::uint64_t, std::uint32_t>>;

template <class T>
DoubleWidth<T> wide_product(T a, T b) {
  return static_cast<DoubleWidth<T>>(a) * static_cast<DoubleWidth<T>>(b);
}

void decode_wide_product(Instruction& in, bool adds) {
  const Type type = in.take_type({Type::u16, Type::u32, Type::s16, Type::s32});
  const Type wide = untyped(2 * bits_of(type));
  in.operands(wide, {type, type});
  if (adds) in.source(3, wide);
  visit_integer_type(type, [&]<class T>(T /*zero*/) {
    if constexpr (sizeof(T) < 8) {
      if (!adds) return emit_vectorised(in, [](T a, T b) { return wide_product(a, b); });
      emit_vectorised(in, [](T a, T b, DoubleWidth<T> c) { return wide_product(a, b) + c; });
    }
  });
}

std::uint64_t saturated_sum(std::uint64_t a, std::uint64_t b) {
  return saturated_integer(sign_extended(a, 32) + sign_extended(b, 32), 32, true);
}

void decode_integer_product(Instruction& in) {
  const bool adds = in.root() == "mad";
  const std::string_view part = in.take_one({"lo", "hi", "wide"});
  if (part == "wide") return decode_wide_product(in, adds);
  const Type type = take_integer_type(in);
  in.operands(type, {type, type});
  if (adds) in.source(3, type);
  if (part == "lo") {
    return visit_stored_type(type, [&]<class T>(T /*zero*/) {
      if (adds) return emit_vectorised(in, [](T a, T b, T c) { return a * b + c; });
      emit_vectorised(in, [](T a, T b) { return a * b; });
    });
  }
  if (!adds) {
    return visit_integer_type(type, [&]<class T>(T /*zero*/) {
      emit_vectorised(
          in, [](T a, T b) { return static_cast<Stored<T>>(wide_product(a, b) >> 8 * sizeof(T)); });
    });
  }
  emit_per_lane(in, [type, saturates = type == Type::s32 && in.take("sat")](LaneValues& v) {
    const std::uint64_t high = high_product(v[1], v[2], type);
    v[0] = saturates ? saturated_sum(high, v[3]) : high + v[3];
  });
}

void decode_product_of_24_bits(Instruction& in) {
  const bool is_high = in.take_one({"lo", "hi"}) == "hi";
  const Type type = in.take_type({Type::u32, Type::s32});
  const bool has_sign = is_signed(type);
  const bool saturates = in.root() == "mad24" && is_high && has_sign && in.take("sat");
  in.operands(type, {type, type});
  append_addend(in, type);
  if (!is_high) {
    return emit_vectorised(
        in, [sign = has_sign ? 1U << 23U : 0U](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
          return (((a & 0xffffffU) ^ sign) - sign) * (((b & 0xffffffU) ^ sign) - sign) + c;
        });
  }
  emit_per_lane(in, [=](LaneValues& v) {
    const std::uint64_t high =
        (integer_value(v[1], 24, has_sign) * integer_value(v[2], 24, has_sign)) >> 16U;
    v[0] = saturates ? saturated_sum(high, v[3]) : high + v[3];
  });
}

void decode_dot_product(Instruction& in) {
  const unsigned count = in.root() == "dp4a" ? 4 : 2;
  const unsigned first_byte = count == 2 && in.take_one({"lo", "hi"}) == "hi" ? 2 : 0;
  const bool a_has_sign = is_signed(in.take_type({Type::u32, Type::s32}));
  const bool b_has_sign = is_signed(in.take_type({Type::u32, Type::s32}));
  in.operands(Type::b32, {Type::b32, Type::b32, Type::b32});
  emit_per_lane(in, [=, bits = 32 / count](LaneValues& v) {
    v[0] = v[3];
    for (unsigned k = 0; k < count; ++k) {
      v[0] += integer_value(v[1] >> (k * bits), bits, a_has_sign) *
              integer_value(v[2] >> (8 * (first_byte + k)), 8, b_has_sign);
    }
  });
}

}  // namespace

bool decode_integer_products(Instruction& in) {
  return has_integer_type(in) && !in.has("cc") &&
         decode_by_root(in, {{"mul", decode_integer_product},
                             {"mad", decode_integer_product},
                             {"mul24", decode_product_of_24_bits},
                             {"mad24", decode_product_of_24_bits},
                             {"dp4a", decode_dot_product},
                             {"dp2a", decode_dot_product}});
}

}  // namespace twinkern::emulator
