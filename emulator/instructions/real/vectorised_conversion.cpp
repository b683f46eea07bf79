#include "emulator/instructions/real/conversion.hpp"
#include "emulator/instructions/real/host_halves.hpp"

namespace twinkern::emulator {
namespace {

/// An IntegerExtension extends an integer of some type to a whole word.
template <class Word>
class IntegerExtension {
 public:
  explicit IntegerExtension(Type type)
      : mask_(static_cast<Word>(low_bits(UINT64_MAX, bits_of(type)))),
        sign_(is_signed(type) ? mask_ - mask_ / 2 : 0) {}
  Word operator()(Word bits) const { return ((bits & mask_) ^ sign_) - sign_; }

 private:
  Word mask_;
  Word sign_;
};

template <class To, class From>
void emit_integer_resizing(Instruction& in, Type to, Type from) {
  emit_vectorised(in, [read = IntegerExtension<To>(from), write = IntegerExtension<To>(to)](
                          From bits) { return write(read(static_cast<To>(bits))); });
}

template <class To, class From>
void emit_host_cast(Instruction& in) {
  emit_vectorised(in, [](From value) { return static_cast<To>(value); });
}

void emit_integer_conversion(Instruction& in, Type to, Type from) {
  const bool is_to_wide = in.op().operands[0].is_wide;
  const bool is_from_wide = in.op().operands[1].is_wide;
  if (!is_to_wide && !is_from_wide)
    return emit_integer_resizing<std::uint32_t, std::uint32_t>(in, to, from);
  if (!is_to_wide) return emit_integer_resizing<std::uint32_t, std::uint64_t>(in, to, from);
  if (is_from_wide) return emit_integer_resizing<std::uint64_t, std::uint64_t>(in, to, from);
  // Most conversions widen an index.
  if (bits_of(to) == 64 && from == Type::s32) return emit_host_cast<std::int64_t, std::int32_t>(in);
  if (bits_of(to) == 64 && from == Type::u32)
    return emit_host_cast<std::uint64_t, std::uint32_t>(in);
  emit_integer_resizing<std::uint64_t, std::uint32_t>(in, to, from);
}

/// A compiler may convert an unsigned number with a subtraction, which rounds down to -0.
template <class Real, class Unsigned>
void emit_real_from_unsigned(Instruction& in) {
  emit_vectorised(in, [](Unsigned value) { return std::abs(static_cast<Real>(value)); });
}

template <class Real>
void emit_real_from_integer(Instruction& in, const Conversion& conversion) {
  const Type from = conversion.from.type;
  in.round_on_host(conversion.to.rounding);
  if (from == Type::u32) return emit_real_from_unsigned<Real, std::uint32_t>(in);
  if (from == Type::u64) return emit_real_from_unsigned<Real, std::uint64_t>(in);
  if (from == Type::s64) return emit_host_cast<Real, std::int64_t>(in);
  emit_vectorised(in, [read = IntegerExtension<std::uint32_t>(from)](std::uint32_t bits) {
    return static_cast<Real>(static_cast<std::int32_t>(read(bits)));
  });
}

/// A WholeRounding has the host round to a whole number in the way that the conversion asks for.
class WholeRounding {
 public:
  WholeRounding(Instruction& in, const Conversion& conversion)
      : threshold_(flush_threshold(conversion.from.flushes)),
        truncation_(conversion.to.rounding == RoundingMode::zero ? 1 : 0) {
    // Truncation is too common to pay for changing the host's rounding.
    if (truncation_ == 0) in.round_on_host(conversion.to.rounding);
  }
  float operator()(float value) const { return rounded(flushed(value, threshold_)); }
  double operator()(double value) const { return rounded(value); }

 private:
  template <class Real>
  [[nodiscard]] Real rounded(Real value) const {
    const Stored<Real> mask = Stored<Real>{0} - truncation_;
    return std::bit_cast<Real>((std::bit_cast<Stored<Real>>(std::trunc(value)) & mask) |
                               (std::bit_cast<Stored<Real>>(std::nearbyint(value)) & ~mask));
  }

  float threshold_;
  std::uint32_t truncation_;
};

template <class Integer, class Real>
void emit_integer_from_real(Instruction& in, const Conversion& conversion) {
  emit_vectorised(in, [round = WholeRounding(in, conversion)](Real value) {
    using Limits = std::numeric_limits<Integer>;
    constexpr auto least = static_cast<Real>(Limits::min());
    constexpr Real beyond = 2 * static_cast<Real>(Integer{1} << (Limits::digits - 1));
    constexpr bool gives_top_bit = sizeof(Real) == 8 || sizeof(Integer) == 8;
    constexpr auto of_nan =
        static_cast<Integer>(gives_top_bit ? Stored<Integer>{1} << (8 * sizeof(Integer) - 1) : 0);
    const Real whole = round(value);
    const Real raised = whole > least ? whole : least;
    const auto converted = static_cast<Integer>(raised < beyond ? raised : 0);
    const Integer clamped = whole >= beyond ? Limits::max() : converted;
    return std::isnan(value) ? of_nan : clamped;
  });
}

template <class Real>
bool emit_any_integer_from_real(Instruction& in, const Conversion& conversion) {
  switch (conversion.to.type) {
    case Type::s32:
      emit_integer_from_real<std::int32_t, Real>(in, conversion);
      return true;
    case Type::u32:
      emit_integer_from_real<std::uint32_t, Real>(in, conversion);
      return true;
    case Type::s64:
      emit_integer_from_real<std::int64_t, Real>(in, conversion);
      return true;
    case Type::u64:
      emit_integer_from_real<std::uint64_t, Real>(in, conversion);
      return true;
    default:
      return false;
  }
}

template <class Half>
void emit_conversion_of_half(Instruction& in, Type to) {
  if (to == Type::f32)
    return emit_vectorised(in, [](std::uint32_t bits) { return Half::widened(bits); });
  if (element_count(to) == 1) return emit_vectorised(in, [](float a) { return Half::nearest(a); });
  emit_vectorised(in, [](float a, float b) { return Half::nearest(a) << 16U | Half::nearest(b); });
}

bool emit_any_conversion_of_half(Instruction& in, const Conversion& conversion) {
  const RealFlavour& to = conversion.to;
  const RealFlavour& from = conversion.from;
  const Type half = to.type == Type::f32 ? from.type : to.type;
  if (!is_half(half) || (to.type != Type::f32 && from.type != Type::f32)) return false;
  if (to.rounding != RoundingMode::nearest || to.flushes || from.flushes) return false;
  if (is_f16(half)) {
    emit_conversion_of_half<HostF16>(in, to.type);
  } else {
    emit_conversion_of_half<HostBf16>(in, to.type);
  }
  return true;
}

bool emit_real_from_real(Instruction& in, const Conversion& conversion) {
  const Type to = conversion.to.type;
  const Type from = conversion.from.type;
  const float threshold = flush_threshold(conversion.to.flushes || conversion.from.flushes);
  if (conversion.to.saturates) {
    if (to != Type::f32 || from != Type::f32 || conversion.makes_whole) return false;
    emit_vectorised(in, [threshold](float a) { return saturated(flushed(a, threshold)); });
  } else if (to == Type::f64 && from == Type::f32) {
    if (conversion.from.flushes) {
      emit_vectorised(in, [](float a) { return static_cast<double>(with_card_nan(flushed(a))); });
    } else {
      emit_host_cast<double, float>(in);
    }
  } else if (to == Type::f32 && from == Type::f64) {
    in.round_on_host(conversion.to.rounding);
    emit_vectorised(in, [threshold](double a) {
      return flushed_result(static_cast<float>(a), static_cast<float>(a + a), threshold);
    });
  } else if (to == Type::f32 && conversion.makes_whole) {
    emit_vectorised(
        in, [round = WholeRounding(in, conversion)](float a) { return with_card_nan(round(a)); });
  } else if (to == Type::f64 && conversion.makes_whole) {
    emit_vectorised(in, [round = WholeRounding(in, conversion)](double a) {
      const double whole = round(a);
      return std::isnan(a) ? quieted(a) : whole;
    });
  } else {
    return emit_any_conversion_of_half(in, conversion);
  }
  return true;
}

}  // namespace

bool emit_vectorised_conversion(Instruction& in, const Conversion& conversion) {
  const Type to = conversion.to.type;
  const Type from = conversion.from.type;
  if (!is_real(to) && !is_real(from)) {
    if (!conversion.to.saturates) emit_integer_conversion(in, to, from);
    return !conversion.to.saturates;
  }
  for (const Operand& operand : in.op().operands) {
    if (operand.is_wide != (operand.bits == 64)) return false;
  }
  if (conversion.to.is_rectified || conversion.to.stays_finite) return false;
  if (!is_real(to)) {
    if (from == Type::f32) return emit_any_integer_from_real<float>(in, conversion);
    return from == Type::f64 && emit_any_integer_from_real<double>(in, conversion);
  }
  if (is_real(from)) return emit_real_from_real(in, conversion);
  if (conversion.to.saturates || is_half(to)) return false;
  if (to == Type::f32) {
    emit_real_from_integer<float>(in, conversion);
  } else {
    emit_real_from_integer<double>(in, conversion);
  }
  return true;
}

}  // namespace twinkern::emulator
