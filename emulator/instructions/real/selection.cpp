#include "emulator/instructions/families.hpp"
#include "emulator/instructions/real/elements.hpp"
#include "emulator/instructions/real/host_reals.hpp"

// This family has the real operations that only choose a source or a sign.
namespace twinkern::emulator {
namespace {

template <bool Negates>
void decode_real_sign(Instruction& in) {
  const Type type = take_real_type(in);
  const bool flushes = take_ftz(in, type);
  constexpr auto change = [](auto a) { return Negates ? -a : std::abs(a); };
  append_operands(in, type, 1);
  if (is_half(type)) {
    return emit_per_element(in, {.type = type, .flushes = flushes},
                            [change](const Elements& x) { return change(x[0]); });
  }
  if (type == Type::f64)
    return emit_vectorised(in,
                           [change](double a) { return std::isnan(a) ? quieted(a) : change(a); });
  emit_vectorised(in, [change, threshold = flush_threshold(flushes)](float a) {
    return with_card_nan(change(flushed(a, threshold)));
  });
}

void decode_copysign(Instruction& in) {
  const Type type = in.take_type({Type::f32, Type::f64});
  append_operands(in, type, 2);
  if (type == Type::f64)
    return emit_vectorised(in, [](double a, double b) { return std::copysign(b, a); });
  emit_vectorised(in, [](float a, float b) { return std::copysign(b, a); });
}

template <bool IsMaximum>
void decode_real_extreme(Instruction& in) {
  const Type type = take_real_type(in);
  append_operands(in, type, 2);
  if (type == Type::f64) {
    return emit_vectorised(in, [](double a, double b) {
      const double extreme = real_extreme<IsMaximum>(a, b);
      return std::isnan(extreme) ? quieted(extreme) : extreme;
    });
  }
  const bool flushes = take_ftz(in, type);
  const bool keeps_nan = in.take("NaN");
  const bool multiplies_signs = in.has("abs") && in.take("xorsign") && in.take("abs");
  if (type == Type::f32 && !keeps_nan && !multiplies_signs) {
    return emit_vectorised(in, [threshold = flush_threshold(flushes)](float a, float b) {
      return with_card_nan(flushed(real_extreme<IsMaximum>(a, b), threshold));
    });
  }
  emit_per_element(in, {.type = type, .flushes = flushes}, [=](const Elements& x) {
    if (keeps_nan && std::isunordered(x[0], x[1])) return first_nan();
    if (!multiplies_signs) return real_extreme<IsMaximum>(x[0], x[1]);
    const double magnitude = real_extreme<IsMaximum>(std::abs(x[0]), std::abs(x[1]));
    return std::signbit(x[0]) == std::signbit(x[1]) ? magnitude : -magnitude;
  });
}

}  // namespace

bool decode_real_selection(Instruction& in) {
  if (!ends_with_real_type(in)) return false;
  if (in.root() == "abs") {
    decode_real_sign<false>(in);
  } else if (in.root() == "neg") {
    decode_real_sign<true>(in);
  } else if (in.root() == "copysign") {
    decode_copysign(in);
  } else if (in.root() == "min") {
    decode_real_extreme<false>(in);
  } else if (in.root() == "max") {
    decode_real_extreme<true>(in);
  } else {
    return false;
  }
  return true;
}

}  // namespace twinkern::emulator
