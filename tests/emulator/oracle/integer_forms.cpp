#include <fmt/core.h>

#include "tests/emulator/oracle/listing.hpp"

namespace twinkern::oracle {
namespace {

/// The flag is set by an addition or by a subtraction, and is read afterwards by both.
void add_carry_forms(std::vector<Form>& forms) {
  for (const std::string& opcode : expand_choices(
           "(add.cc|sub.cc|addc|subc|addc.cc|subc.cc|mad.lo.cc|mad.hi.cc|madc.lo|madc.hi|"
           "madc.lo.cc|madc.hi.cc).(u|s)(32|64)")) {
    const Type type = last_type_of(opcode);
    const bool multiplies = opcode.starts_with("mad");
    for (const char* setter : {"add", "sub"}) {
      Form form = plain_form(opcode, type, std::vector(multiplies ? 3 : 2, type));
      const std::size_t flag = form.inputs.size();
      form.name += fmt::format("/{}", setter);
      form.body = fmt::format(
          ".reg .b32 a; selp.b32 a, 2, 0, %i{}; {}.cc.u32 a, a, {}; {} addc.u32 %o1, 0, 0; "
          "subc.u32 %o2, 0, 0;",
          flag, setter, setter == std::string("add") ? -1 : 1, form.body);
      form.inputs.push_back(Type::pred);
      form.outputs.insert(form.outputs.end(), 2, Type::u32);
      form.cases = 8192;
      forms.push_back(form);
    }
  }
}

std::vector<Form> integer_forms() {
  std::vector<Form> forms;
  add_plain_forms(forms, "(add|sub|mul.lo|mul.hi|div|rem|min|max).(u|s)(16|32|64)", "T T T");
  add_plain_forms(forms, "(add|sub).sat.s32", "T T T");
  add_plain_forms(forms, "(add|min|max).(u|s)16x2", "T T T");
  add_plain_forms(forms, "(min|max).relu.(s32|s16x2)", "T T T");
  add_plain_forms(forms, "(min|max).(s32|s16x2).relu", "T T T");
  add_plain_forms(forms, "(abs|neg).s(16|32|64)", "T T");
  add_plain_forms(forms, "mul.wide.(u|s)(16|32)", "W T T");
  add_plain_forms(forms, "mad.wide.(u|s)(16|32)", "W T T W");
  add_plain_forms(forms, "(mad.lo|mad.hi|sad).(u|s)(16|32|64)", "T T T T");
  add_plain_forms(forms, "(mad|mad24).hi.sat.s32", "T T T T");
  add_plain_forms(forms, "mul24.(lo|hi).(u|s)32", "T T T");
  add_plain_forms(forms, "mad24.(lo|hi).(u|s)32", "T T T T");
  add_plain_forms(forms, "(dp4a|dp2a.lo|dp2a.hi).(u|s)32.(u|s)32", "T T T T");
  add_constant_forms(forms, "(div|rem).(u|s)(16|32|64)", 1, {"0", "1", "-1", "7", "16", "-8"});
  add_constant_forms(forms, "(add|mul.hi|mul.wide|min).(u|s)(16|32)", 1, {"-3"});
  add_carry_forms(forms);
  return forms;
}

void add_lookup_forms(std::vector<Form>& forms) {
  for (const unsigned table : {0x00, 0x01, 0x1e, 0x6a, 0x80, 0x96, 0xb8, 0xca, 0xe8, 0xfe, 0xff}) {
    forms.push_back({fmt::format("lop3.b32/{:x}", table),
                     fmt::format("lop3.b32 %o0, %i0, %i1, %i2, {};", table),
                     {Type::b32},
                     std::vector(3, Type::b32)});
  }
  for (const std::string& name : expand_choices("lop3.(and|or).b32 (%o0|_)")) {
    forms.push_back({name,
                     name + "|%o1, %i0, %i1, %i2, 0x40, %i3;",
                     {Type::b32, Type::pred},
                     {Type::b32, Type::b32, Type::b32, Type::pred}});
  }
}

std::vector<Form> bit_forms() {
  std::vector<Form> forms;
  add_plain_forms(forms, "(and|or|xor).(pred|b16|b32|b64)", "T T T");
  add_plain_forms(forms, "(not.pred|not.b16|not.b32|not.b64|cnot.b16|cnot.b32|cnot.b64)", "T T");
  add_plain_forms(forms, "(shl.b|shr.b|shr.u|shr.s)(16|32|64)", "T T u32");
  add_plain_forms(forms, "shf.(l|r).(clamp|wrap).b32", "T T T u32");
  add_plain_forms(forms, "(popc|clz).b(32|64)", "u32 T");
  add_plain_forms(forms, "bfind(|.shiftamt).(u|s)(32|64)", "u32 T");
  add_plain_forms(forms, "brev.b(32|64)", "T T");
  add_plain_forms(forms, "bfe.(u|s)(32|64)", "T T u32 u32");
  add_plain_forms(forms, "bfi.b(32|64)", "T T T u32 u32");
  add_plain_forms(forms, "szext.(clamp|wrap).(u|s)32", "T T u32");
  add_plain_forms(forms, "bmsk.(clamp|wrap).b32", "T u32 u32");
  add_plain_forms(forms, "prmt.b32(|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16)", "T T T T");
  // Random positions are nearly all beyond the value, so half the cases are given small ones.
  for (Form& form : forms) {
    if (!form.name.starts_with("bfe") && !form.name.starts_with("bfi.")) continue;
    form.adjust = [](const Case& each) {
      if (each.index % 2 == 0) return;
      for (const std::size_t k : {1, 2}) each.inputs[each.inputs.size() - k] = each.random(k) % 67;
    };
  }
  add_plain_forms(forms, "fns.b32", "T T u32 s32");
  forms.back().adjust = [](const Case& each) {
    each.inputs[1] %= 32;  // The manual leaves a greater base undefined.
    if (each.index % 4 != 0) each.inputs[2] = each.random(0) % 41 - 20;
  };
  add_constant_forms(forms, "(shl.b|shr.u|shr.s)(16|32|64)", 1,
                     {"0", "5", "16", "32", "64", "257"});
  add_constant_forms(forms, "shf.(l|r).(clamp|wrap).b32", 2, {"0", "32", "37"});
  add_constant_forms(forms, "bfe.(u|s)(32|64)", 2, {"0", "8", "255"});
  add_constant_forms(forms, "bfi.b(32|64)", 3, {"0", "8", "255"});
  add_constant_forms(forms, "prmt.b32", 2, {"0x3210", "0x8b94", "0x12345"});
  add_constant_forms(forms, "(and|or|xor).pred", 1, {"0", "1", "-1"});
  add_lookup_forms(forms);
  return forms;
}

void add_comparison_forms(std::vector<Form>& forms, const std::string& test,
                          const std::string& type_name) {
  const Type type = type_of(type_name);
  add_plain_forms(forms, fmt::format("setp.{}.{}", test, type_name), "pred T T");
  add_plain_forms(forms, fmt::format("set.{}.u32.{}", test, type_name), "u32 T T");
  if (test != "ne" && test != "lt") return;
  add_plain_forms(forms, fmt::format("set.{}.(s32|f32).{}", test, type_name), "u32 T T");
  add_plain_forms(forms, fmt::format("set.{}.(f16|bf16).{}", test, type_name), "u16 T T");
  add_plain_forms(forms, fmt::format("set.{}.(and|or|xor).f32.{}", test, type_name),
                  "u32 T T pred");
  const std::string plain = fmt::format("setp.{}.{}", test, type_name);
  const std::vector predicates(2, Type::pred);
  forms.push_back({plain + "/p|q", plain + " %o0|%o1, %i0, %i1;", predicates, {type, type}});
  for (const std::string& opcode :
       expand_choices(fmt::format("setp.{}.(and|or|xor).{}", test, type_name))) {
    forms.push_back({opcode,
                     fmt::format("{0} %o0|%o1, %i0, %i1, %i2; {0} %o2, %i0, %i1, !%i2;", opcode),
                     std::vector(3, Type::pred),
                     {type, type, Type::pred}});
  }
}

std::vector<Form> selection_forms() {
  std::vector<Form> forms;
  for (const std::string& type : expand_choices("(b|u|s)(16|32|64)")) {
    Strings tests{"eq", "ne"};
    if (type[0] != 'b') tests.insert(tests.end(), {"lt", "le", "gt", "ge"});
    if (type[0] == 'u') tests.insert(tests.end(), {"lo", "ls", "hi", "hs"});
    for (const std::string& test : tests) add_comparison_forms(forms, test, type);
  }
  for (const std::string& type : expand_choices("(b16|b32|b64|u16|u32|u64|s16|s32|s64|f32|f64)")) {
    add_plain_forms(forms, "selp." + type, "T T T pred");
    for (const char* pattern : {"slct.{}.s32", "slct.{}.f32", "slct.ftz.{}.f32"})
      add_plain_forms(forms, replace_all(pattern, "{}", type), fmt::format("{0} {0} {0} T", type));
  }
  add_constant_forms(forms, "setp.(lt|ge).(u|s)(16|32|64)", 1, {"-1"});
  return forms;
}

std::vector<Form> video_forms() {
  std::vector<Form> forms;
  const std::string types = ".(u32.u32.u32|s32.s32.s32)";
  add_plain_forms(forms, "v(add|sub|avrg|absdiff|min|max)(2|4)" + types + "(|.sat|.add)",
                  "T T T T");
  add_plain_forms(forms, "vset(2|4).(u32.u32|s32.s32).(eq|ne|lt|le|gt|ge)(|.add)", "T T T T");
  for (const std::string& pattern :
       {"v(add|sub|absdiff|min|max)" + types,
        std::string("v(shl|shr).(u32.u32|s32.s32).u32.(clamp|wrap)")}) {
    add_plain_forms(forms, pattern, "T T T");
    add_plain_forms(forms, pattern + ".add", "T T T T");
  }
  add_plain_forms(forms, "v(add|sub|absdiff|min|max).s32.s32.s32.sat", "T T T");
  return forms;
}

/// These forms run under a guard, with a destination that is also a source. The sources are
/// products, so that a register of 16 bits has stray bits beyond its width in the emulator.
std::vector<Form> guarded_forms() {
  std::vector<Form> forms;
  const auto add = [&](const std::string& pattern, const char* operands) {
    for (const std::string& opcode : expand_choices(pattern)) {
      const Type type = last_type_of(opcode);
      forms.push_back(
          {opcode,
           fmt::format(
               ".reg .b{0} b; .reg .b32 n; mul.lo.s{0} %o0, %i0, -3; mul.lo.s{0} b, %i1, 5; "
               "and.b32 n, %i3, 31; mov.pred %o1, %i4; @%i2 {1} {2};",
               emulator::bits_of(type), opcode, operands),
           {type, Type::pred},
           {type, type, Type::pred, Type::u32, Type::pred}});
    }
  };
  add("(sub|mul.hi|div|rem|min|max).(u|s)(16|32|64)", "%o0, %o0, b");
  add("(mad.lo|mad.hi|sad).s(16|32|64)", "%o0, b, %o0, %o0");
  add("(abs.s|cnot.b|not.b)(16|32|64)", "%o0, %o0");
  add("(shl.b|shr.u|shr.s)(16|32|64)", "%o0, %o0, n");
  add("selp.b(16|32|64)", "%o0, b, %o0, %o1");
  add("setp.(eq|lt|gt).(u|s)(16|32|64)", "%o1, %o0, b");
  add("setp.le.xor.s(16|32|64)", "%o1, %o0, b, !%o1");
  forms.push_back({"xor.pred",
                   "mov.pred %o0, %i0; @!%i2 xor.pred %o0, %o0, %i1; @%o0 not.pred %o1, %o1;",
                   std::vector(2, Type::pred), std::vector(3, Type::pred)});
  forms.push_back({"add.cc.u32",
                   "add.cc.u32 %o0, %i0, %i0; @%i2 add.cc.u32 %o0, %o0, %i1; addc.u32 %o1, 0, 0;",
                   std::vector(2, Type::u32),
                   {Type::u32, Type::u32, Type::pred}});
  return forms;
}

const Family guarded_family("guarded", guarded_forms);
const Family integer_family("integer", integer_forms);
const Family bit_family("bit", bit_forms);
const Family selection_family("selection", selection_forms);
const Family video_family("video", video_forms);

}  // namespace
}  // namespace twinkern::oracle
