#include <fmt/format.h>

#include "tests/emulator/oracle/listing.hpp"

namespace twinkern::oracle {
namespace {

using emulator::bits_of;

/// Gives a form whose register `p` is the address of 16 bytes of the thread's own. The place is a
/// state space, or "generic" for global memory, or "window" for shared memory's generic addresses.
Form form_with_memory(const std::string& name, const std::string& place) {
  Form form{fmt::format("{}/{}", name, place), ".reg .b64 p; ", {}, {}};
  if (place == "global") form.body += "mov.b64 p, %scratch; ";
  if (place == "generic") form.body += "cvta.global.u64 p, %scratch; ";
  if (place == "local") form.body += ".local .align 16 .b8 own[16]; mov.u64 p, own; ";
  if (place == "shared" || place == "window")
    form.body += ".shared .align 16 .b8 own[512]; mov.u64 p, own; mad.wide.u32 p, %lane, 16, p; ";
  if (place == "window") form.body += "cvta.shared.u64 p, p; ";
  form.scratch_bytes = 16;
  form.cases = 2048;
  return form;
}

std::string space_of_place(const std::string& place) {
  return place == "generic" || place == "window" ? "" : '.' + place;
}

/// Gives one register, or a list of several in braces.
std::string register_list(const char* prefix, std::size_t first, std::size_t count) {
  Strings names;
  for (std::size_t k = 0; k < count; ++k) names.push_back(fmt::format("{}{}", prefix, first + k));
  return count == 1 ? names[0] : '{' + join(names, ", ") + '}';
}

/// The outputs are the memory afterwards, and for `atom` the values that it held before.
Form atomic_form(const std::string& root, const std::string& operation, const std::string& place,
                 std::size_t length) {
  const Type type = last_type_of(operation);
  const std::string space = space_of_place(place);
  const bool compares = operation.starts_with("cas");
  Form form = form_with_memory(fmt::format("{}.{}", root, operation), place);
  form.cases = 4096;
  form.inputs.assign(length * (compares ? 3 : 2), type);
  form.outputs.assign(length * (root == "atom" ? 2 : 1), type);
  // Each old value is followed by its operand, so that the default inputs relate the two.
  Strings operands;
  std::string loads;
  for (std::size_t k = 0; k < length; ++k) {
    const std::string address = fmt::format("[p+{}]", k * bits_of(type) / 8);
    form.body += fmt::format("st{}.b{} {}, %i{}; ", space, bits_of(type), address, 2 * k);
    loads += fmt::format(" ld{}.b{} %o{}, {};", space, bits_of(type), k, address);
    operands.push_back(fmt::format("%i{}", 2 * k + 1));
  }
  form.body += fmt::format("{}{}.{} {}[p], {}{};{}", root, space, operation,
                           root == "atom" ? register_list("%o", length, length) + ", " : "",
                           length == 1 ? operands[0] : '{' + join(operands, ", ") + '}',
                           compares ? ", %i2" : "", loads);
  if (compares) {
    form.adjust = [](const Case& each) {
      if (each.index % 3 == 0) each.inputs[1] = each.inputs[0];
    };
  }
  return form;
}

std::vector<Form> atomic_forms() {
  std::vector<Form> forms;
  const auto add = [&](const char* roots, const char* operations, const char* places,
                       std::size_t length) {
    for (const std::string& text :
         expand_choices(fmt::format("{} {} {}", roots, operations, places))) {
      const Strings words = split(text, ' ');
      forms.push_back(atomic_form(words[0], words[1], words[2], length));
    }
  };
  for (const char* operations :
       {"(and|or|xor).b(32|64)", "(inc|dec).u32", "add.(u32|s32|u64|f32|f64)",
        "(min|max).(u|s)(32|64)", "add.noftz.(f16|f16x2|bf16|bf16x2)"}) {
    add("(atom|red)", operations, "(global|shared|generic|window)", 1);
  }
  add("atom", "(cas.b16|cas.b32|cas.b64|exch.b32|exch.b64)", "(global|shared|generic|window)", 1);
  add("(atom|red)", "add.v2.f32", "(global|generic)", 2);
  add("(atom|red)", "add.v4.f32", "(global|generic)", 4);
  add("(atom|red)", "(add|min|max).noftz.v2.(f16|bf16|f16x2|bf16x2)", "global", 2);
  add("(atom|red)", "(add|min|max).noftz.v4.(f16|bf16|f16x2|bf16x2)", "global", 4);
  add("(atom|red)", "(add|min|max).noftz.v8.(f16|bf16)", "global", 8);
  return forms;
}

/// A load reads the last bytes of 16 into registers of the given width, and a store replaces them.
void add_access_forms(std::vector<Form>& forms, const std::string& place, const std::string& type,
                      unsigned register_bits, unsigned length) {
  const std::string space = space_of_place(place);
  const std::string suffix = length == 1 ? type : fmt::format("v{}.{}", length, type);
  const unsigned offset = 16 - length * bits_of(type_of(type)) / 8;
  const std::string fill = fmt::format("st{}.v2.b64 [p], {{%i0, %i1}}; ", space);
  Form load = form_with_memory(fmt::format("ld.{}/{}", suffix, register_bits), place);
  load.body += fmt::format("{}ld{}.{} {}, [p+{}];", fill, space, suffix,
                           register_list("%o", 0, length), offset);
  load.inputs.assign(2, Type::b64);
  load.outputs.assign(length, emulator::untyped(register_bits));
  Form store = form_with_memory(fmt::format("st.{}/{}", suffix, register_bits), place);
  store.body += fmt::format("{0}st{1}.{2} [p+{3}], {4}; ld{1}.v2.b64 {{%o0, %o1}}, [p];", fill,
                            space, suffix, offset, register_list("%i", 2, length));
  store.inputs = store.outputs = load.inputs;
  store.inputs.insert(store.inputs.end(), load.outputs.begin(), load.outputs.end());
  load.cases = store.cases = 256;
  forms.insert(forms.end(), {load, store});
}

void add_load_store_forms(std::vector<Form>& forms) {
  for (const std::string& type :
       expand_choices("(b8|u8|s8|b16|u16|s16|b32|u32|s32|f32|b64|s64|f64)")) {
    const unsigned bits = bits_of(type_of(type));
    for (const unsigned register_bits : {16, 32, 64}) {
      if (register_bits < bits || (type[0] == 'f' && register_bits != bits)) continue;
      for (const unsigned length : {1, 2, 4}) {
        if (length * bits <= 128) add_access_forms(forms, "global", type, register_bits, length);
      }
    }
  }
  for (const char* place : {"shared", "local", "generic", "window"}) {
    add_access_forms(forms, place, "s8", 32, 1);
    add_access_forms(forms, place, "s16", 64, 2);
    add_access_forms(forms, place, "f32", 32, 4);
  }
}

void add_packing_forms(std::vector<Form>& forms) {
  for (const auto& [whole, count] : {std::pair{32U, 2U}, {64, 2}, {64, 4}}) {
    const std::vector parts(count, emulator::untyped(whole / count));
    forms.push_back({fmt::format("mov.b{}/pack{}", whole, count),
                     fmt::format("mov.b{} %o0, {};", whole, register_list("%i", 0, count)),
                     {emulator::untyped(whole)},
                     parts});
    forms.push_back({fmt::format("mov.b{}/unpack{}", whole, count),
                     fmt::format("mov.b{} {}, %i0;", whole, register_list("%o", 0, count)),
                     parts,
                     {emulator::untyped(whole)}});
  }
  forms.push_back({"mov.b32/bytes",
                   ".reg .b8 a, b, c, d; mov.b32 {a, b, c, d}, %i0; mov.b32 %o0, {c, a, d, b};",
                   {Type::b32},
                   {Type::b32}});
  forms.push_back({"mov.b64/sink", "mov.b64 {_, %o0}, %i0;", {Type::b32}, {Type::b64}});
  forms.push_back({"mov.b128",
                   ".reg .b128 a; mov.b128 a, {%i0, %i1}; mov.b128 {%o1, %o0}, a;",
                   {Type::b64, Type::b64},
                   {Type::b64, Type::b64}});
}

void add_barrier_reduction_forms(std::vector<Form>& forms) {
  for (const std::string& text :
       expand_choices("(bar|barrier).red.(popc.u32|and.pred|or.pred) %o0, (0|1, 32), (|!)%i0;")) {
    Form form{text, text, {last_type_of(split(text, ' ')[0])}, {Type::pred}};
    // A third of the warps are all true, and a third all false.
    form.adjust = [](const Case& each) {
      const std::uint64_t kind = each.warp_random(0) % 3;
      each.inputs[0] = kind == 2 ? each.random(0) : kind;
    };
    forms.push_back(form);
  }
}

void add_async_copy_forms(std::vector<Form>& forms) {
  for (const std::string& text : expand_choices("(ca 4|ca 8|ca 16|cg 16) (|,%i2|,%i3|,3)")) {
    const Strings words = split(text, ' ');
    Form form =
        form_with_memory(fmt::format("cp.async.{}/{}{}", words[0], words[1], words[2]), "shared");
    form.body += fmt::format(
        "st.global.v2.b64 [%scratch], {{%i0, %i1}}; st.shared.v2.b64 [p], {{%i1, %i0}}; membar.gl; "
        "cp.async.{}.shared.global [p], [%scratch], {}{}; cp.async.wait_all; "
        "ld.shared.v2.b64 {{%o0, %o1}}, [p];",
        words[0], words[1], words[2]);
    form.inputs = {Type::b64, Type::b64, Type::u32, Type::pred};
    form.outputs = {Type::b64, Type::b64};
    form.adjust = [bytes = std::stoul(words[1])](const Case& each) {
      each.inputs[2] = each.random(0) % (bytes + 1);
    };
    forms.push_back(form);
  }
}

std::vector<Form> memory_forms() {
  std::vector<Form> forms;
  add_load_store_forms(forms);
  add_packing_forms(forms);
  add_barrier_reduction_forms(forms);
  add_async_copy_forms(forms);
  return forms;
}

const Family atomic_family("atomic", atomic_forms);
const Family memory_family("memory", memory_forms);

}  // namespace
}  // namespace twinkern::oracle
