#include "emulator/decode/function_builder.hpp"

#include "emulator/decode/dependence.hpp"
#include "emulator/decode/errors.hpp"
#include "emulator/decode/flow_order.hpp"
#include "emulator/decode/register_layout.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/frame.hpp"
#include "emulator/limits.hpp"
#include "ptx_tools/parse/directives.hpp"

namespace twinkern::emulator {

FunctionBuilder::FunctionBuilder(KernelBuilder& kernel, const ptx::Function& function)
    : kernel_(kernel),
      module_(kernel.module()),
      function_(function),
      names_(module_, function),
      code_{std::string(module_.view(function.name))},
      label_ops_(names_.label_count()) {}

void FunctionBuilder::build() {
  std::vector<RegisterParameter> register_parameters;
  code_.parameters = declare_parameters(function_.parameters, register_parameters);
  code_.results = declare_parameters(function_.returns, register_results_);
  for (const RegisterParameter& parameter : register_parameters) {
    Instruction entry(*this, blank_op("ld.param", function_.line), {});
    emit_frame_copy(entry, parameter.value, Role::written, parameter.local_offset);
  }
  for (const std::uint32_t index : function_.body.indices())
    add_statement(module_.statements[index]);
  // A thread that runs off the end of a function returns from it.
  decode(blank_op("ret", ops_.empty() ? function_.line : ops_.back().ptx_line), {});

  for (OpDetails& op : ops_) {
    for (std::uint32_t& target : op.targets) target = label_ops_[target];
  }
  ops_ = in_flow_order(std::move(ops_));
  mark_dependences(ops_, names_.register_count());
  code_.register_bytes = lay_out_registers(ops_, names_.register_count());

  KernelCode& code = kernel_.code();
  code_.first_op = code.details.size();
  for (OpDetails& op : ops_) {
    for (std::uint32_t& target : op.targets) target += code_.first_op;
    code.details.push_back(std::move(op));
  }
  code.functions.push_back(std::move(code_));
}

std::vector<Extent> FunctionBuilder::declare_parameters(
    ptx::Range statements, std::vector<RegisterParameter>& in_registers) {
  std::vector<Extent> extents;
  for (const std::uint32_t index : statements.indices()) {
    const Declaration declaration = declarations_of(module_, module_.statements[index]).at(0);
    const std::uint64_t bytes = declaration.bytes();
    const bool is_register = declaration.space == ".reg";
    if (declaration.element_bytes() == 0 || declaration.range || (is_register && is_kernel()))
      refuse_at(declaration.line, fmt::format("a parameter such as {}", declaration.name));
    const Symbol symbol =
        is_kernel() ? place_kernel_parameter(declaration)
                    : Symbol{Space::local,
                             reserve_local(bytes, declaration.alignment, declaration.line), bytes};
    extents.push_back({std::string(declaration.name), static_cast<std::uint32_t>(symbol.address),
                       static_cast<std::uint32_t>(bytes)});
    if (!is_register) {
      names_.declare(declaration.name, symbol);
      continue;
    }
    names_.declare_register(declaration);
    const auto name = names_.find_register(declaration.name);
    if (!name || name->components > 1) refuse_at(declaration.line, "a vector as a .reg parameter");
    in_registers.push_back({names_.operand_of(*name, 0), extents.back().offset});
  }
  return extents;
}

Symbol FunctionBuilder::place_kernel_parameter(const Declaration& declaration) {
  std::uint32_t& end = kernel_.code().parameter_bytes;
  const Symbol symbol{Space::parameter, round_up(end, declaration.alignment), declaration.bytes()};
  if (symbol.address + symbol.bytes > max_parameter_bytes)
    reject_at(declaration.line, "the kernel's parameters take more than 32,764 bytes");
  end = symbol.address + symbol.bytes;
  return symbol;
}

std::uint32_t FunctionBuilder::reserve_local(std::uint64_t bytes, std::uint64_t alignment,
                                             std::uint32_t line) {
  if (alignment > frame_alignment && !is_kernel())
    refuse_at(line, fmt::format("a function's variable that is aligned to {} bytes", alignment));
  const std::uint64_t offset = round_up(local_ends_.back(), alignment);
  if (offset + bytes > max_local_bytes)
    reject_at(line, "a thread's local variables take more than 512 KiB");
  local_ends_.back() = offset + bytes;
  code_.local_bytes = std::max<std::uint64_t>(code_.local_bytes, offset + bytes);
  return offset;
}

void FunctionBuilder::declare(const Declaration& declaration) {
  if (declaration.space == ".reg") return names_.declare_register(declaration);
  if (const Symbol* variable = kernel_.variable(declaration.id))
    return names_.declare(declaration.name, *variable);
  if ((declaration.space != ".local" && declaration.space != ".param") || declaration.range ||
      !declaration.initialiser.empty())
    refuse_at(declaration.line, fmt::format("a variable such as {}", declaration.name));
  // A variable keeps its value while a loop goes through an earlier scope again.
  if (declaration.space == ".local") local_ends_.back() = code_.local_bytes;
  const std::uint64_t bytes = declaration.bytes();
  names_.declare(
      declaration.name,
      {Space::local, reserve_local(bytes, declaration.alignment, declaration.line), bytes});
}

void FunctionBuilder::add_statement(const ptx::Statement& statement) {
  const std::string_view head = module_.view(statement.head);
  switch (statement.kind) {
    case ptx::StatementKind::instruction:
      return add_instruction(statement);
    case ptx::StatementKind::label:
      label_ops_[names_.find_label(head)->number] = ops_.size();
      return;
    case ptx::StatementKind::declaration:
      for (const Declaration& declaration : declarations_of(module_, statement))
        declare(declaration);
      return;
    case ptx::StatementKind::open:
      local_ends_.push_back(local_ends_.back());
      return names_.open_scope();
    case ptx::StatementKind::close:
      local_ends_.pop_back();
      return names_.close_scope();
    default:
      if (head == ".loc") source_ = kernel_.add_source_line(statement);
      if (!ptx::is_known_directive(head) && !head.starts_with("@@"))
        refuse_at(statement.line, std::string(head.substr(0, 60)));
  }
}

OpDetails FunctionBuilder::blank_op(std::string opcode, std::uint32_t line) const {
  return {std::move(opcode), line, source_,
          static_cast<std::uint32_t>(kernel_.code().functions.size())};
}

void FunctionBuilder::add_instruction(const ptx::Statement& statement) {
  OpDetails blank = blank_op("", statement.line);
  ptx::for_each_token(module_.view(statement.head),
                      [&](const ptx::Token& token) { blank.opcode += token.text; });
  ptx::for_each_token(module_.view(statement.guard), [&](const ptx::Token& token) {
    blank.is_guard_negated = blank.is_guard_negated || token.is('!');
    if (token.kind != ptx::TokenKind::name) return;
    const auto name = names_.find_register(token.text);
    if (!name || name->bits != 1)
      reject_at(statement.line, fmt::format("{} is no predicate", token.text));
    blank.guard = names_.operand_of(*name, 0);
  });
  std::vector<OperandSyntax> operands;
  for (const std::uint32_t index : statement.operands.indices()) {
    const std::string_view text = module_.view(module_.operands[index]);
    operands.push_back(
        with_components(read_at(statement.line, fmt::format("{} {}", blank.opcode, text), [&] {
          return read_operand(text, blank.opcode.starts_with("call"));
        })));
  }
  decode(std::move(blank), std::move(operands));
}

void FunctionBuilder::decode(OpDetails blank, std::vector<OperandSyntax> operands) {
  Instruction instruction(*this, std::move(blank), std::move(operands));
  if (std::ranges::none_of(families, [&](const auto& family) { return family(instruction); }))
    instruction.refuse();
  instruction.require_all_taken();
}

/// A register with several components stands for the list of them.
OperandSyntax FunctionBuilder::with_components(OperandSyntax operand) const {
  if (operand.form != OperandSyntax::Form::plain || operand.terms.size() != 1) return operand;
  const auto name = names_.find_register(operand.terms[0].name);
  if (!name || name->components == 1 || name->component) return operand;
  operand = {OperandSyntax::Form::list, std::vector(name->components, operand.terms[0])};
  for (std::uint32_t k = 0; k < name->components; ++k) operand.terms[k].component = k;
  return operand;
}

std::optional<Symbol> FunctionBuilder::find_symbol(std::string_view name) const {
  if (const Symbol* own = names_.find_symbol(name)) return *own;
  if (const auto index = kernel_.symbols().function(name))
    return Symbol{Space::generic, function_address(*index)};
  const Declaration* declaration = kernel_.symbols().declaration(name);
  const Symbol* variable = declaration != nullptr ? kernel_.variable(declaration->id) : nullptr;
  return variable != nullptr ? std::optional(*variable) : std::nullopt;
}

Operand FunctionBuilder::carry_flag() {
  if (!carry_flag_) carry_flag_ = names_.new_register(1);
  return *carry_flag_;
}

}  // namespace twinkern::emulator
