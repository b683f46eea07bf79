#include <algorithm>

#include "emulator/instructions/families.hpp"
#include "emulator/instructions/real/elementary_functions.hpp"
#include "emulator/instructions/real/elements.hpp"

// A card looks these results up in tables that are not published. The emulator's results are within
// the error that the PTX manual states, and keep the card's limits of range.
namespace twinkern::emulator {
namespace {

float approximate_rcp(float a) { return 1 / a; }
float approximate_sqrt(float a) { return std::sqrt(a); }
float approximate_rsqrt(float a) { return 1 / std::sqrt(a); }

template <float (*Function)(float)>
void emit_approximate_single(Instruction& in, bool flushes) {
  emit_vectorised(in, [threshold = flush_threshold(flushes)](float a) {
    return with_card_nan(flushed(Function(flushed(a, threshold)), threshold));
  });
}

struct ApproximateFunction {
  std::string_view root;
  void (*emit)(Instruction&, bool flushes);
};

constexpr std::array<ApproximateFunction, 8> approximate_functions{
    {{"rcp", emit_approximate_single<approximate_rcp>},
     {"sqrt", emit_approximate_single<approximate_sqrt>},
     {"rsqrt", emit_approximate_single<approximate_rsqrt>},
     {"sin", emit_approximate_single<approximate_sin>},
     {"cos", emit_approximate_single<approximate_cos>},
     {"lg2", emit_approximate_single<approximate_lg2>},
     {"ex2", emit_approximate_single<approximate_ex2>},
     {"tanh", emit_approximate_single<approximate_tanh>}}};

/// A card multiplies by a reciprocal that is never subnormal. It scales both sources where the
/// divisor is subnormal, but only div.full does so where the divisor is huge.
void decode_approximate_division(Instruction& in) {
  const float scale_of_huge = in.take_one({"approx", "full"}) == "full" ? 0.25F : 1.0F;
  append_operands(in, in.take_type({Type::f32}), 2);
  emit_vectorised(
      in, [scale_of_huge, threshold = flush_threshold(in.take("ftz"))](float a, float b) {
        const float scale_of_normal = std::abs(b) > 1 / least_normal_float ? scale_of_huge : 1.0F;
        const float scale = std::abs(b) < least_normal_float ? 0x1p24F : scale_of_normal;
        const float reciprocal = flushed(1 / (flushed(b, threshold) * scale));
        return with_card_nan(flushed(flushed(a, threshold) * scale * reciprocal, threshold));
      });
}

void decode_approximate_half(Instruction& in, Type type) {
  const bool is_power = in.root() == "ex2";
  if (!is_power && in.root() != "tanh") in.refuse();
  const bool flushes = is_power && is_bf16(type);
  if (flushes) in.take_one({"ftz"});
  // A card cuts these results short instead of rounding them, but lets them overflow.
  const RealFlavour flavour{.type = type, .flushes = flushes, .rounding = RoundingMode::zero};
  emit_per_element(in, flavour, [is_power, largest = largest_finite(type)](const Elements& x) {
    const auto a = static_cast<float>(x[0]);
    const double result = is_power ? approximate_ex2(a) : approximate_tanh(a);
    return result > largest ? std::numeric_limits<double>::infinity() : result;
  });
}

/// Keeps a double's upper word, and flushes it.
double upper_word_of(double value) {
  const bool is_subnormal = std::abs(value) < std::numeric_limits<double>::min();
  const std::uint64_t kept = is_subnormal ? 0x8000000000000000U : 0xffffffff00000000U;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & kept);
}

template <bool TakesRoot>
void emit_gross_reciprocal(Instruction& in) {
  emit_vectorised(in, [](double a) {
    const double upper = upper_word_of(a);
    const double result = upper_word_of(1 / (TakesRoot ? std::sqrt(upper) : upper));
    return std::isnan(result) ? std::bit_cast<double>(0x7fffffff00000000U) : result;
  });
}

void decode_approximate_double(Instruction& in) {
  const bool flushes = in.take("ftz");
  if (in.root() == "rcp" && flushes) return emit_gross_reciprocal<false>(in);
  if (in.root() != "rsqrt") in.refuse();
  if (flushes) return emit_gross_reciprocal<true>(in);
  emit_vectorised(in, [](double a) {
    // A card refines its gross approximation by the binomial series, which nearly always gives the
    // nearest double. Dividing by the root rounds twice, and serves only where this overflows.
    const double quotient = 1 / std::sqrt(a);
    const double gross = upper_word_of(quotient);
    const double error = std::fma(-a, gross * gross, 1);
    const double refined = std::fma(std::fma(error, 0.375, 0.5), gross * error, gross);
    const double result = std::isfinite(refined) ? refined : quotient;
    return std::isnan(result) ? first_nan(a) : result;
  });
}

}  // namespace

bool decode_approximation(Instruction& in) {
  if (!is_approximate(in)) return false;
  if (in.root() == "div") {
    decode_approximate_division(in);
    return true;
  }
  const auto* found =
      std::ranges::find(approximate_functions, in.root(), &ApproximateFunction::root);
  if (found == approximate_functions.end()) return false;
  in.take_one({"approx"});
  const Type type = take_real_type(in);
  append_operands(in, type, 1);
  if (is_half(type)) {
    decode_approximate_half(in, type);
  } else if (type == Type::f64) {
    decode_approximate_double(in);
  } else {
    found->emit(in, in.root() != "tanh" && in.take("ftz"));
  }
  return true;
}

}  // namespace twinkern::emulator
