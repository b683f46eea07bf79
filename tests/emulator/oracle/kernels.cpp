#include "tests/emulator/oracle/kernels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "emulator/bound_kernel.hpp"
#include "emulator/loaded_module.hpp"

namespace twinkern::oracle {
namespace {

std::string register_type(Type type) {
  return type == Type::pred ? "pred" : fmt::format("b{}", std::max(16U, emulator::bits_of(type)));
}

std::string input_statements(Type type, std::size_t k) {
  const std::string declaration = fmt::format(".reg .{} %i{}; ", register_type(type), k);
  if (type != Type::pred)
    return declaration +
           fmt::format("ld.global.{} %i{}, [%hin+{}];\n", register_type(type), k, 8 * k);
  return declaration +
         fmt::format("ld.global.b32 %hbit, [%hin+{}]; setp.ne.b32 %i{}, %hbit, 0;\n", 8 * k, k);
}

std::string output_statement(Type type, std::size_t k) {
  if (type == Type::pred) return fmt::format("@%o{} st.global.b32 [%hout+{}], 1;\n", k, 8 * k);
  return fmt::format("st.global.b{} [%hout+{}], %o{};\n", emulator::bits_of(type), 8 * k, k);
}

std::string kernel_of(const Form& form, std::size_t index) {
  std::string text = fmt::format(
      ".visible .entry {}(.param .u64 h_in, .param .u64 h_out, .param .u64 h_scratch) {{\n"
      ".reg .b32 %lane, %hcase, %hbit; .reg .b64 %hin, %hout, %scratch;\n"
      "mov.u32 %lane, %tid.x; mov.u32 %hcase, %ctaid.x; mad.lo.u32 %hcase, %hcase, 32, %lane;\n",
      kernel_name(index));
  const auto add_address = [&](const char* name, const char* parameter, std::size_t stride) {
    text += fmt::format(
        "ld.param.u64 {0}, [{1}]; cvta.to.global.u64 {0}, {0}; mad.wide.u32 {0}, %hcase, {2}, "
        "{0};\n",
        name, parameter, stride);
  };
  add_address("%hin", "h_in", 8 * form.inputs.size());
  add_address("%hout", "h_out", 8 * form.outputs.size());
  add_address("%scratch", "h_scratch", form.scratch_bytes);
  for (std::size_t k = 0; k < form.inputs.size(); ++k) text += input_statements(form.inputs[k], k);
  for (std::size_t k = 0; k < form.outputs.size(); ++k)
    text += fmt::format(".reg .{0} %o{1}; mov.{0} %o{1}, 0;\n", register_type(form.outputs[k]), k);
  text += "{\n" + form.body + "\n}\n";
  for (std::size_t k = 0; k < form.outputs.size(); ++k)
    text += output_statement(form.outputs[k], k);
  return text + "ret;\n}\n";
}

std::string module_header(const Form& form) {
  return fmt::format(".version 8.7\n.target sm_{}\n.address_size 64\n{}\n", form.target,
                     form.declarations);
}

}  // namespace

std::vector<Batch> batches_of(const std::vector<Form>& forms, const Batch& chosen) {
  constexpr std::size_t most_forms = 32;
  std::vector<Batch> batches;
  const Form* last = nullptr;
  for (const std::size_t index : chosen) {
    const Form& form = forms[index];
    if (last == nullptr || batches.back().size() == most_forms || form.target != last->target ||
        !form.declarations.empty() || !last->declarations.empty()) {
      batches.emplace_back();
    }
    batches.back().push_back(index);
    last = &form;
  }
  return batches;
}

std::string module_of(const std::vector<Form>& forms, const Batch& batch) {
  std::string text = module_header(forms[batch[0]]);
  for (const std::size_t index : batch) text += kernel_of(forms[index], index);
  return text;
}

std::string kernel_name(std::size_t form) { return fmt::format("form_{}", form); }

Cases emulate(const Form& form, Cases inputs) {
  Cases outputs(form.cases * form.outputs.size());
  emulator::AlignedBytes scratch(form.cases * form.scratch_bytes);
  emulator::AddressSpace memory;
  const std::array mappings{memory.map(std::as_writable_bytes(std::span(inputs))),
                            memory.map(std::as_writable_bytes(std::span(outputs))),
                            memory.map(scratch)};
  const std::array<const void*, 3> arguments{&mappings[0]->address, &mappings[1]->address,
                                             &mappings[2]->address};
  emulator::LoadedModule module(module_header(form) + kernel_of(form, 0), memory);
  emulator::BoundKernel(module.kernel(kernel_name(0)),
                        {.grid = {form.cases / 32, 1, 1}, .block = {32, 1, 1}})
      .launch(arguments.data());
  return outputs;
}

}  // namespace twinkern::oracle
