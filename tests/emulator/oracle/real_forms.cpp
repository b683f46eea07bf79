#include <fmt/core.h>

#include <cmath>

#include "emulator/instructions/real_formats.hpp"
#include "tests/emulator/oracle/real_inputs.hpp"

namespace twinkern::oracle {
namespace {

/// Brings some results within rounding of the least normal number, where flushing depends on
/// whether it comes before or after the rounding.
void approach_underflow(const Case& one, Type type, bool divides) {
  const double least = emulator::least_normal(type);
  const double epsilon = emulator::real_value(type, 1) / least;
  const auto stored = [&](std::size_t input, double value) {
    one.inputs[input] = in_each_element(type, value);
    return emulator::real_value(type, one.inputs[input]);
  };
  const double sign = random_fraction(one, 0) < 0 ? -1 : 1;
  const double share = random_between(one, 1, 0, 8) * epsilon / 8;
  const double significand = one.random(2) % 4 == 0 ? 1 : 1.5 + random_fraction(one, 3) / 2;
  if (divides) {
    stored(0, stored(1, 8 * significand) * least * sign * (1 - share));
  } else if (one.inputs.size() == 3 && one.random(4) % 2 == 0) {
    stored(2, sign * least);
    stored(1, -sign * share / stored(0, significand * least) * least);
  } else {
    stored(1, sign * (1 - share) / (stored(0, 8 * significand * least) / least));
    if (one.inputs.size() == 3) stored(2, 0);
  }
}

void add_uniform_forms(std::vector<Form>& forms, std::size_t sources,
                       std::initializer_list<Choices> parts) {
  for (const std::string& opcode : joined_choices(parts)) {
    Form form = uniform_form(opcode, sources);
    form.cases = sources == 1 ? 1024 : 4096;
    const bool divides = opcode.starts_with("div");
    if (divides || opcode.starts_with("mul") || sources == 3) {
      form.adjust = [divides, type = form.outputs[0], cases = form.cases](const Case& one) {
        if (one.index >= cases - cases / 16) approach_underflow(one, type, divides);
      };
    }
    forms.push_back(std::move(form));
  }
}

const Choices basic_operations{"add", "sub", "mul"};
const Choices half_types{".f16", ".f16x2"};
const Choices bfloat_types{".bf16", ".bf16x2"};
const Choices extreme_variants{"", ".NaN", ".xorsign.abs", ".NaN.xorsign.abs"};

void add_single_and_double_forms(std::vector<Form>& forms) {
  const Choices optional_rounding{"", ".rn", ".rz", ".rm", ".rp"};
  const Choices flushed{".f32", ".ftz.f32", ".f64"};
  const Choices saturated{".f32", ".ftz.f32", ".sat.f32", ".ftz.sat.f32", ".f64"};
  add_uniform_forms(forms, 2, {basic_operations, optional_rounding, saturated});
  add_uniform_forms(forms, 3, {{"fma", "mad"}, real_roundings, saturated});
  add_uniform_forms(forms, 2, {{"div"}, real_roundings, flushed});
  add_uniform_forms(forms, 1, {{"rcp", "sqrt"}, real_roundings, flushed});
  add_uniform_forms(forms, 1, {{"abs", "neg"}, flushed});
  add_uniform_forms(forms, 2, {{"min", "max"}, optional_ftz, extreme_variants, {".f32"}});
  add_uniform_forms(forms, 2, {{"min.f64", "max.f64", "copysign.f32", "copysign.f64"}});
  for (const std::string type : {"f32", "f64"}) {
    for (const char* test : {"finite", "infinite", "number", "notanumber", "normal", "subnormal"})
      forms.push_back(
          plain_form(fmt::format("testp.{}.{}", test, type), Type::pred, {type_of(type)}));
  }
  forms.push_back(with_constant(uniform_form("mul.f32", 2), 1, "0f40490FDB"));
  forms.push_back(with_constant(uniform_form("add.f32", 2), 1, "0.1"));
  forms.push_back(with_constant(uniform_form("max.f32", 2), 1, "0f00000000"));
  forms.push_back(with_constant(uniform_form("div.rn.f32", 2), 1, "0f40400000"));
  forms.push_back(with_constant(uniform_form("fma.rn.f32", 3), 2, "0f4B400000"));
  forms.push_back(with_constant(uniform_form("mul.f64", 2), 1, "0d400921FB54442D18"));
}

void add_half_forms(std::vector<Form>& forms) {
  add_uniform_forms(forms, 2,
                    {basic_operations, {"", ".rn"}, optional_ftz, optional_sat, half_types});
  add_uniform_forms(forms, 2, {basic_operations, {"", ".rn"}, bfloat_types});
  add_uniform_forms(forms, 3, {{"fma.rn"}, optional_ftz, {"", ".sat", ".relu"}, half_types});
  add_uniform_forms(forms, 3, {{"fma.rn"}, {"", ".relu"}, bfloat_types});
  add_uniform_forms(forms, 1, {{"abs", "neg"}, optional_ftz, half_types});
  add_uniform_forms(forms, 1, {{"abs", "neg"}, bfloat_types});
  add_uniform_forms(forms, 2, {{"min", "max"}, optional_ftz, extreme_variants, half_types});
  add_uniform_forms(forms, 2, {{"min", "max"}, extreme_variants, bfloat_types});
}

/// Only some lanes run these forms, whose destination is also a source.
void add_guarded_real_forms(std::vector<Form>& forms) {
  for (const char* opcode : {"sub.f32", "sub.rp.f64", "div.rn.f64", "min.f32", "sub.f16x2"}) {
    Form form = uniform_form(opcode, 2);
    form.name += "/guarded";
    form.inputs.push_back(Type::pred);
    form.body =
        fmt::format("mov.b{} %o0, %i0; @%i2 {} %o0, %o0, %i1;", bits_of(form.outputs[0]), opcode);
    forms.push_back(std::move(form));
  }
}

std::vector<Form> real_forms() {
  std::vector<Form> forms;
  add_single_and_double_forms(forms);
  add_half_forms(forms);
  add_guarded_real_forms(forms);
  return forms;
}

const Family real_family("real", real_forms);

}  // namespace
}  // namespace twinkern::oracle
