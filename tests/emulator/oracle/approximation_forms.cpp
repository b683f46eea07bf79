#include <cmath>
#include <numbers>

#include "emulator/instructions/real_formats.hpp"
#include "tests/emulator/oracle/real_inputs.hpp"

namespace twinkern::oracle {
namespace {

/// The reference is computed with more digits than any result has.
using Exact = long double;
using Function = Exact (*)(Exact a, Exact b);

/// These are what an error bound may depend on. `ulp` is the spacing of results around `exact`.
struct Reference {
  Exact a;
  Exact exact;
  Exact ulp;
};
using ErrorBound = Exact (*)(const Reference&);

struct Approximation {
  Choices opcodes;
  Function function;
  ErrorBound bound;
  /// Half the inputs are no larger than this, where the function is most used.
  double usual_range;
  /// Where the emulator copies the card's main source of error, it must stay this near the card.
  double greatest_difference = HUGE_VAL;
};

bool is_ordinary(Exact value) { return std::isfinite(value) && value != 0; }

Exact spacing_at(Type type, Exact value) {
  const Exact at_one = emulator::real_value(type, in_each_element(type, 1) + 1) - 1;
  return std::max<Exact>(std::ldexp(at_one, std::ilogb(value)), emulator::real_value(type, 1));
}

/// Says whether a result is what some number within the error would round or be flushed to.
bool is_within_error(Type type, bool flushes, std::uint64_t result, Exact exact, Exact error) {
  const auto limit = [&](Exact value) {
    const std::uint64_t bits =
        emulator::rounded_bits(type, static_cast<double>(value), emulator::RoundingMode::nearest);
    const std::uint64_t flushed = emulator::flushed_bits(type, bits);
    const double rounded = emulator::real_value(type, flushes ? flushed : bits);
    const bool is_normal = std::isfinite(rounded) && flushed == bits && rounded != 0;
    return is_normal ? value : rounded;
  };
  const double value = emulator::real_value(type, result);
  return limit(exact - error) <= value && value <= limit(exact + error);
}

/// The emulator must be within the bound of the exact result, and as near the card as two such
/// results are. Special cases have no leeway.
bool is_element_within_bound(const Approximation& approximation, Type type, bool flushes,
                             std::array<std::uint64_t, 2> inputs, std::uint64_t card,
                             std::uint64_t emulated) {
  if (card == emulated) return true;
  const auto [a, b] = inputs;
  const Exact first = emulator::real_value(type, flushes ? emulator::flushed_bits(type, a) : a);
  const Exact second = emulator::real_value(type, flushes ? emulator::flushed_bits(type, b) : b);
  const Exact exact = approximation.function(first, second);
  if (!is_ordinary(first) || !is_ordinary(second) || !std::isfinite(exact)) return false;
  const Exact error = approximation.bound({first, exact, spacing_at(type, exact)});
  const Exact difference = std::min<Exact>(2 * error, approximation.greatest_difference);
  return is_within_error(type, flushes, emulated, exact, error) &&
         is_within_error(type, flushes, card, emulator::real_value(type, emulated),
                         std::max<Exact>(difference, emulator::real_value(type, 1)));
}

Form approximate_form(const Approximation& approximation, const std::string& opcode) {
  Form form = uniform_form(opcode, opcode.starts_with("div") ? 2 : 1);
  const Type type = form.outputs[0];
  form.kept_cases = 512;
  form.adjust = [type, range = approximation.usual_range, cases = form.cases](const Case& one) {
    for (std::size_t k = 0; k < one.inputs.size() && one.index >= cases / 2; ++k) {
      const int exponent = one.random(k + 2) % 2 == 0 ? 0 : random_between(one, k + 4, -12, 0);
      one.inputs[k] = in_each_element(type, std::ldexp(range * random_fraction(one, k), exponent));
    }
  };
  form.is_within_bound = [approximation, type, flushes = opcode.find(".ftz") != std::string::npos](
                             Values inputs, Values card, Values emulated) {
    const unsigned width = emulator::element_bits(type);
    for (unsigned shift = 0; shift < bits_of(type); shift += width) {
      const auto element = [&](std::uint64_t bits) {
        return emulator::low_bits(bits >> shift, width);
      };
      if (!is_element_within_bound(approximation, type, flushes,
                                   {element(inputs.front()), element(inputs.back())},
                                   element(card[0]), element(emulated[0])))
        return false;
    }
    return true;
  };
  return form;
}

Exact relative_error(const Reference& at, Exact exponent) {
  return std::abs(at.exact) * std::exp2(exponent);
}

/// The manual promises nothing beyond 100 pi, where the error of the angle grows with the angle.
Exact circular_error(const Reference& at) {
  const Exact half_turns = std::abs(at.a) / std::numbers::pi_v<Exact>;
  if (half_turns <= 2) return std::exp2(-20.5L);
  return half_turns <= 100 ? std::exp2(-14.7L) : std::abs(at.a) * 0x1p-22L;
}

Choices single_opcodes(const std::string& start) {
  return joined_choices({{start}, optional_ftz, {".f32"}});
}

/// The bounds are those of the PTX manual. It gives none for f64, where a gross approximation has
/// 20 bits of fraction in its input and in its result.
std::vector<Approximation> stated_approximations() {
  const Function reciprocal = [](Exact a, Exact) { return 1 / a; };
  const Function reciprocal_root = [](Exact a, Exact) { return 1 / std::sqrt(a); };
  const Function power = [](Exact a, Exact) { return std::exp2(a); };
  const Function tangent = [](Exact a, Exact) { return std::tanh(a); };
  const ErrorBound one_ulp = [](const Reference& at) { return at.ulp; };
  const ErrorBound two_ulps = [](const Reference& at) { return 2 * at.ulp; };
  const ErrorBound gross = [](const Reference& at) { return relative_error(at, -19); };
  return {
      {single_opcodes("rcp.approx"), reciprocal, one_ulp, 4},
      {single_opcodes("div.full"), [](Exact a, Exact b) { return a / b; }, two_ulps, 4},
      {single_opcodes("div.approx"),
       [](Exact a, Exact b) { return std::abs(b) > 0x1p126L ? NAN : a / b; }, two_ulps, 4},
      {single_opcodes("sqrt.approx"), [](Exact a, Exact) { return std::sqrt(a); },
       [](const Reference& at) { return relative_error(at, -23); }, 4},
      {single_opcodes("rsqrt.approx"), reciprocal_root,
       [](const Reference& at) { return relative_error(at, -22.9L); }, 4},
      {single_opcodes("sin.approx"), [](Exact a, Exact) { return std::sin(a); }, circular_error,
       400, 0x1p-21},
      {single_opcodes("cos.approx"), [](Exact a, Exact) { return std::cos(a); }, circular_error,
       400, 0x1p-21},
      {single_opcodes("lg2.approx"), [](Exact a, Exact) { return std::log2(a); },
       [](const Reference& at) { return std::max(0x1p-22L, relative_error(at, -22)); }, 4},
      // The manual counts these 2 ulps from the correctly rounded result.
      {single_opcodes("ex2.approx"), power, [](const Reference& at) { return 2.5L * at.ulp; }, 160},
      {{"tanh.approx.f32"},
       tangent,
       [](const Reference& at) { return relative_error(at, -11); },
       10},
      {{"ex2.approx.f16", "ex2.approx.f16x2"},
       power,
       [](const Reference& at) { return relative_error(at, -9.9L); },
       26},
      {{"ex2.approx.ftz.bf16", "ex2.approx.ftz.bf16x2"},
       power,
       [](const Reference& at) { return relative_error(at, -7); },
       140},
      {{"tanh.approx.f16", "tanh.approx.f16x2"},
       tangent,
       [](const Reference&) { return std::exp2(-10.987L); },
       6},
      {{"tanh.approx.bf16", "tanh.approx.bf16x2"},
       tangent,
       [](const Reference&) { return 0x1p-8L; },
       6},
      {{"rcp.approx.ftz.f64"}, reciprocal, gross, 4},
      {{"rsqrt.approx.ftz.f64"}, reciprocal_root, gross, 4},
      {{"rsqrt.approx.f64"}, reciprocal_root, two_ulps, 4}};
}

std::vector<Form> approximation_forms() {
  std::vector<Form> forms;
  for (const Approximation& approximation : stated_approximations()) {
    for (const std::string& opcode : approximation.opcodes)
      forms.push_back(approximate_form(approximation, opcode));
  }
  Form tiny_sine = uniform_form("sin.approx.f32", 1);
  tiny_sine.name += "/tiny";
  tiny_sine.adjust = [](const Case& one) {
    one.inputs[0] = in_each_element(Type::f32, random_fraction(one, 0) * 0x1p-23);
  };
  forms.push_back(std::move(tiny_sine));
  return forms;
}

const Family approximation_family("approximation", approximation_forms);

}  // namespace
}  // namespace twinkern::oracle
