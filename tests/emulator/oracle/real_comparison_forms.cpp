#include <fmt/core.h>

#include "tests/emulator/oracle/real_inputs.hpp"

namespace twinkern::oracle {
namespace {

const Choices real_relations{".eq",  ".ne",  ".lt",  ".le",  ".gt",  ".ge",  ".equ",
                             ".neu", ".ltu", ".leu", ".gtu", ".geu", ".num", ".nan"};
const Choices combined_relations{".lt.and", ".geu.or", ".ne.xor"};

/// Takes an opcode that ends with the type of its sources.
Form real_comparison_form(const std::string& opcode, std::vector<Type> outputs, bool is_combined) {
  Form form = uniform_form(opcode, 2);
  form.outputs = std::move(outputs);
  if (is_combined) form.inputs.push_back(Type::pred);
  const char* third = opcode.find(".or.") == std::string::npos ? ", %i2" : ", !%i2";
  form.body = fmt::format("{} {}, %i0, %i1{};", opcode,
                          form.outputs.size() == 2 ? "%o0|%o1" : "%o0", is_combined ? third : "");
  if (form.outputs.size() == 2) form.name += "/pair";
  return form;
}

void add_real_setp_forms(std::vector<Form>& forms, const Choices& types, std::size_t results) {
  const std::vector<Type> outputs(results, Type::pred);
  for (const std::string& opcode : joined_choices({{"setp"}, real_relations, types}))
    forms.push_back(real_comparison_form(opcode, outputs, false));
  for (const std::string& opcode : joined_choices({{"setp"}, combined_relations, types}))
    forms.push_back(real_comparison_form(opcode, outputs, true));
}

void add_real_set_forms(std::vector<Form>& forms, const Choices& flushing, const Choices& results,
                        const std::string& source) {
  for (const std::string& result : results) {
    const Choices types{fmt::format(".{}.{}", result, source)};
    for (const std::string& opcode :
         joined_choices({{"set"}, {".eq", ".gt", ".leu", ".nan"}, flushing, types}))
      forms.push_back(real_comparison_form(opcode, {type_of(result)}, false));
    for (const std::string& opcode : joined_choices({{"set"}, combined_relations, types}))
      forms.push_back(real_comparison_form(opcode, {type_of(result)}, true));
  }
}

std::vector<Form> real_comparison_forms() {
  std::vector<Form> forms;
  add_real_setp_forms(forms, {".f32", ".ftz.f32", ".f64", ".f16", ".ftz.f16", ".bf16"}, 1);
  add_real_setp_forms(forms, {".f32", ".f64", ".f16x2", ".ftz.f16x2", ".bf16x2"}, 2);
  add_real_set_forms(forms, optional_ftz, {"u32", "s32", "f32", "f16"}, "f32");
  add_real_set_forms(forms, {""}, {"bf16"}, "f32");
  add_real_set_forms(forms, {""}, {"u32", "s32", "f32", "f16", "bf16"}, "f64");
  add_real_set_forms(forms, optional_ftz, {"u16", "s16", "u32", "s32", "f16"}, "f16");
  add_real_set_forms(forms, {""}, {"bf16"}, "f16");
  add_real_set_forms(forms, {""}, {"u16", "s16", "u32", "s32", "bf16"}, "bf16");
  add_real_set_forms(forms, optional_ftz, {"u32", "s32", "f16x2"}, "f16x2");
  add_real_set_forms(forms, {""}, {"u32", "s32", "bf16x2"}, "bf16x2");
  forms.push_back(
      with_constant(real_comparison_form("setp.gt.f32", {Type::pred}, false), 1, "0f00000000"));
  forms.push_back({"setp.geu.f32/guarded",
                   "mov.pred %o0, %i3; @%i2 setp.geu.f32 %o0, %i0, %i1;",
                   {Type::pred},
                   {Type::f32, Type::f32, Type::pred, Type::pred}});
  return forms;
}

const Family real_comparison_family("real_comparison", real_comparison_forms);

}  // namespace
}  // namespace twinkern::oracle
