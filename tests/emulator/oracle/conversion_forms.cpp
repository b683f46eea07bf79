#include <fmt/core.h>

#include <cmath>

#include "emulator/instructions/real_formats.hpp"
#include "tests/emulator/oracle/real_inputs.hpp"

namespace twinkern::oracle {
namespace {

/// Gives a number at or near a tie between whole numbers, or near a limit of an integer type.
double near_whole_number(const Case& one, std::uint64_t draw) {
  constexpr std::array limits{0, 7, 8, 10, 15, 16, 23, 31, 32, 52, 63, 64};
  const double quarters = random_between(one, draw, -8, 8) / 4.0;
  if (one.random(draw + 1) % 2 == 0) {
    const double limit = std::ldexp(1, limits[one.random(draw + 2) % limits.size()]);
    return (one.random(draw + 3) % 2 == 0 ? limit : -limit) + quarters;
  }
  const int exponent = random_between(one, draw + 2, 0, one.random(draw + 3) % 2 == 0 ? 16 : 65);
  return std::trunc(std::ldexp(random_fraction(one, draw + 4), exponent)) + quarters;
}

/// Gives a number that lies some quarters of the way between two neighbours of a real type.
double between_neighbours(const Case& one, std::uint64_t draw, Type type) {
  const std::uint64_t step = type == Type::tf32 ? 1U << 13U : 1;
  const std::uint64_t largest =
      emulator::rounded_bits(type, emulator::largest_finite(type), emulator::RoundingMode::nearest);
  const std::uint64_t greatest_subnormal = (largest ^ (largest + step)) / 2 & largest;
  const std::array choices{step, largest, greatest_subnormal,
                           step + one.random(draw) % std::max(greatest_subnormal, step)};
  const std::uint64_t pick = one.random(draw + 1) % 8;
  const std::uint64_t bits = pick < 4 ? choices[pick] : step + one.random(draw) % largest;
  const double value = emulator::real_value(type, bits);
  const double gap = value - emulator::real_value(type, bits - step);
  const double magnitude = value + gap * random_between(one, draw + 2, -4, 4) / 4;
  return one.random(draw + 3) % 2 == 0 ? magnitude : -magnitude;
}

/// Gives an integer with few leading digits, which makes ties in one real type or another.
std::uint64_t short_integer(const Case& one, std::uint64_t draw, Type type) {
  constexpr std::array digits{9U, 12U, 25U, 54U, 64U};
  const unsigned width = emulator::bits_of(type);
  const unsigned kept = digits[one.random(draw) % digits.size()];
  const std::uint64_t leading = (one.random(draw + 1) | std::uint64_t{1} << 63U) >> (64 - kept);
  const std::uint64_t value = leading << (64 - kept) >> (63 - one.random(draw + 2) % width);
  return one.random(draw + 3) % 2 == 0 ? value : 0 - value;
}

std::uint64_t hard_to_convert(const Case& one, std::uint64_t draw, Type to, Type from) {
  const std::uint64_t nudge = one.random(draw) % 2 == 0 ? 0 : one.random(draw + 1) % 3 - 1;
  if (!emulator::is_real(from)) return short_integer(one, draw + 2, from) + nudge;
  if (emulator::element_bits(from) == 8) return one.index % 256 + 256 * one.random(draw);
  const bool is_narrowed = emulator::is_real(to) && to != from && to != Type::f64;
  const double value =
      is_narrowed ? between_neighbours(one, draw + 2, to) : near_whole_number(one, draw + 2);
  return in_each_element(from, value) + nudge;
}

Form conversion_form(const std::string& modifiers, const std::string& to, const std::string& from) {
  const std::size_t sources = to.ends_with("x2") && from == "f32" ? 2 : 1;
  Form form = plain_form(fmt::format("cvt{}.{}.{}", modifiers, to, from), type_of(to),
                         std::vector<Type>(sources, type_of(from)));
  form.cases = from.starts_with("f") || from == "bf16" ? 2048 : 1024;
  form.adjust = [to = type_of(to), from = type_of(from), cases = form.cases](const Case& one) {
    for (std::size_t k = 0; k < one.inputs.size() && one.index >= cases / 2; ++k)
      one.inputs[k] = hard_to_convert(one, 16 * k, to, from);
  };
  return form;
}

void add_conversions(std::vector<Form>& forms, std::initializer_list<Choices> modifiers,
                     const Choices& results, const Choices& sources) {
  for (const std::string& to : results) {
    for (const std::string& from : sources) {
      for (const std::string& joined : joined_choices(modifiers))
        forms.push_back(conversion_form(joined, to, from));
    }
  }
}

const Choices converted_integers{"u8", "s8", "u16", "s16", "u32", "s32", "u64", "s64"};
const Choices whole_roundings{".rni", ".rzi", ".rmi", ".rpi"};

bool holds_every_value(Type to, Type from) {
  if (emulator::is_signed(to) == emulator::is_signed(from)) return bits_of(to) >= bits_of(from);
  return emulator::is_signed(to) && bits_of(to) > bits_of(from);
}

void add_integer_conversions(std::vector<Form>& forms) {
  for (const std::string& to : converted_integers) {
    for (const std::string& from : converted_integers) {
      forms.push_back(conversion_form("", to, from));
      if (!holds_every_value(type_of(to), type_of(from)))
        forms.push_back(conversion_form(".sat", to, from));
    }
  }
  for (const char* to : {"u16", "s16"}) {
    forms.push_back(
        plain_form(fmt::format("cvt.pack.sat.{}.s32", to), Type::u32, {Type::s32, Type::s32}));
  }
  for (const char* to : {"u8", "s8", "u4", "s4", "u2", "s2"}) {
    Form form = plain_form(fmt::format("cvt.pack.sat.{}.s32.b32", to), Type::u32,
                           {Type::s32, Type::s32, Type::b32});
    form.adjust = [](const Case& one) {
      if (one.index % 4 != 0) return;
      one.inputs[0] = static_cast<std::uint64_t>(random_between(one, 0, -300, 300));
      one.inputs[1] = static_cast<std::uint64_t>(random_between(one, 1, -20, 20));
    };
    forms.push_back(std::move(form));
  }
}

void add_mixed_conversions(std::vector<Form>& forms) {
  const Choices from_16_bits(converted_integers.begin() + 2, converted_integers.end());
  add_conversions(forms, {whole_roundings, optional_ftz, optional_sat}, converted_integers,
                  {"f32"});
  add_conversions(forms, {whole_roundings, optional_sat}, converted_integers, {"f16", "f64"});
  add_conversions(forms, {whole_roundings}, from_16_bits, {"bf16"});
  add_conversions(forms, {real_roundings, optional_ftz, optional_sat}, {"f32"}, converted_integers);
  add_conversions(forms, {real_roundings, optional_sat}, {"f16", "f64"}, converted_integers);
  add_conversions(forms, {real_roundings}, {"bf16"}, from_16_bits);
}

/// Beside bf16, ptxas takes a byte only in a register of 8 bits.
void add_conversions_between_bf16_and_bytes(std::vector<Form>& forms) {
  for (const char* byte : {"u8", "s8"}) {
    for (const std::string& rounding : whole_roundings) {
      Form& form = forms.emplace_back(conversion_form(rounding, byte, "bf16"));
      form.body = fmt::format(".reg .b8 %b; {} %b, %i0; mov.b16 %o0, {{%b, 0}};", form.name);
    }
    for (const std::string& rounding : real_roundings) {
      Form& form = forms.emplace_back(conversion_form(rounding, "bf16", byte));
      form.body = fmt::format(".reg .b8 %b, %c; mov.b16 {{%b, %c}}, %i0; {} %o0, %b;", form.name);
    }
  }
}

void add_real_conversions(std::vector<Form>& forms) {
  const Choices whole_or_none{"", ".rni", ".rzi", ".rmi", ".rpi"};
  const Choices rounded_or_not{"", ".rn", ".rz", ".rm", ".rp"};
  add_conversions(forms, {whole_or_none, optional_ftz, optional_sat}, {"f32"}, {"f32"});
  add_conversions(forms, {whole_or_none, optional_sat}, {"f16"}, {"f16"});
  add_conversions(forms, {whole_or_none, optional_sat}, {"f64"}, {"f64"});
  add_conversions(forms, {whole_or_none}, {"bf16"}, {"bf16"});

  add_conversions(forms, {optional_ftz, optional_sat}, {"f32"}, {"f16"});
  add_conversions(forms, {optional_ftz, optional_sat}, {"f64"}, {"f32"});
  add_conversions(forms, {optional_sat}, {"f64"}, {"f16"});
  add_conversions(forms, {rounded_or_not, optional_ftz}, {"f32"}, {"bf16"});
  add_conversions(forms, {rounded_or_not}, {"f16", "f64"}, {"bf16"});
  add_conversions(forms, {rounded_or_not}, {"bf16"}, {"f16"});

  add_conversions(forms, {real_roundings, optional_ftz, optional_sat}, {"f32"}, {"f64"});
  add_conversions(forms, {real_roundings, optional_ftz, optional_sat}, {"f16"}, {"f32"});
  add_conversions(forms, {real_roundings, optional_sat}, {"f16"}, {"f64"});
  add_conversions(forms, {real_roundings, optional_ftz}, {"bf16"}, {"f32"});
  add_conversions(forms, {real_roundings}, {"bf16"}, {"f64"});

  const Choices clamps{".relu", ".satfinite", ".relu.satfinite"};
  add_conversions(forms, {{".rn", ".rz"}, clamps}, {"f16", "bf16", "f16x2", "bf16x2"}, {"f32"});
  add_conversions(forms, {{".rn", ".rz"}}, {"f16x2", "bf16x2"}, {"f32"});
  add_conversions(forms, {{".rn", ".rz", ".rn.relu", ".rz.relu", ".rna", ".rna.satfinite"}},
                  {"tf32"}, {"f32"});
  add_conversions(forms, {{".rn.satfinite"}, {"", ".relu"}}, {"e4m3x2", "e5m2x2"},
                  {"f32", "f16x2"});
  add_conversions(forms, {{".rn"}, {"", ".relu"}}, {"f16x2"}, {"e4m3x2", "e5m2x2"});
}

/// The registers of these forms are wider than the types that the opcode names.
void add_conversions_in_wide_registers(std::vector<Form>& forms) {
  const std::vector<std::array<const char*, 3>> conversions{
      {"", "s8", "s32"},     {"", "u8", "s32"},      {"", "s16", "u32"},
      {"", "u16", "s8"},     {"", "s32", "s8"},      {"", "s32", "s16"},
      {"", "u32", "s16"},    {"", "u32", "u8"},      {"", "s32", "u32"},
      {"", "u32", "s32"},    {"", "s64", "s32"},     {"", "u64", "u16"},
      {"", "s32", "s64"},    {".sat", "s8", "s32"},  {".sat", "u16", "s64"},
      {".rzi", "s8", "f32"}, {".rzi", "s32", "f32"}, {".rni", "u16", "f64"},
      {".rn", "f32", "s8"},  {".rn", "f32", "u32"},  {".rn", "f64", "s16"},
      {".rn", "f16", "f32"}, {"", "f32", "f16"},     {".rn", "f32", "f64"}};
  for (const auto& [modifiers, to, from] : conversions) {
    for (const Type wide : {Type::b32, Type::b64}) {
      Form form = conversion_form(modifiers, to, from);
      form.name += fmt::format("/b{}", bits_of(wide));
      for (Type* type : {form.outputs.data(), form.inputs.data()}) {
        if (bits_of(*type) < bits_of(wide)) *type = wide;
      }
      forms.push_back(std::move(form));
    }
  }
}

std::vector<Form> conversion_forms() {
  std::vector<Form> forms;
  add_integer_conversions(forms);
  add_mixed_conversions(forms);
  add_conversions_between_bf16_and_bytes(forms);
  add_real_conversions(forms);
  add_conversions_in_wide_registers(forms);
  forms.push_back(with_constant(conversion_form(".rn", "f32", "s32"), 0, "-16777219"));
  forms.push_back(with_constant(conversion_form(".rn", "f16", "f32"), 0, "0f3EAAAAAB"));
  forms.push_back(with_constant(conversion_form("", "s64", "s32"), 0, "-7"));
  Form every_half = conversion_form("", "f32", "f16");
  every_half.name += "/all";
  every_half.cases = 65536;
  every_half.adjust = [](const Case& one) { one.inputs[0] = one.index; };
  forms.push_back(std::move(every_half));
  return forms;
}

const Family conversion_family("conversion", conversion_forms);

}  // namespace
}  // namespace twinkern::oracle
