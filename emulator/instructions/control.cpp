// This family is the branches, calls and ends of a thread.
#include <fmt/core.h>

#include "core/util/errors.hpp"
#include "emulator/decode/function_builder.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/frame.hpp"
#include "emulator/instructions/runtime_functions.hpp"
#include "emulator/run/fault.hpp"

namespace twinkern::emulator {
namespace {

const Label& label_named(Instruction& in, std::string_view name) {
  const Label* label = in.function().names().find_label(name);
  if (label == nullptr) in.reject(fmt::format("there is no label {}", name));
  return *label;
}

void decode_indexed_branch(Instruction& in) {
  in.take_one({"idx"});
  in.source(0, Type::u32);
  const ptx::Statement* table = label_named(in, in.take_term(1).name).table;
  if (table == nullptr || table->operands.size() == 0)
    in.reject("the label names no table of targets");
  const ptx::Module& module = in.function().kernel().module();
  for (std::uint32_t k = 0; k < table->operands.size(); ++k)
    in.op().targets.push_back(label_named(in, module.operand(*table, k)).number);
  in.emit(Flow::indexed_branch, nullptr, nullptr);
}

/// Gives the place of an argument or a result. One that is a register or a constant gets a new
/// local variable, and is added to `in_registers`.
Extent call_variable(Instruction& in, Slot slot,
                     std::vector<FunctionBuilder::RegisterParameter>& in_registers) {
  FunctionBuilder& function = in.function();
  const Term& term = in.term(slot);
  const auto name = function.names().find_register(term.name);
  if (!name && !term.name.empty()) {
    const std::optional<Symbol> symbol = function.find_symbol(in.take_term(slot).name);
    if (!symbol || symbol->space != Space::local)
      in.reject(fmt::format("{} is no .param variable", term.name));
    return {
        {}, static_cast<std::uint32_t>(symbol->address), static_cast<std::uint32_t>(symbol->bytes)};
  }
  if (name && name->bits == 1) in.refuse("with a predicate as an argument");
  const unsigned constant_bits = term.literal == Term::Literal::f32 ? 32 : 64;
  const Type type = untyped(name ? name->bits : constant_bits);
  in.source(slot, type);
  const std::uint32_t offset =
      function.reserve_local(bytes_of(type), bytes_of(type), in.op().ptx_line);
  in_registers.push_back({in.op().operands.back(), offset});
  in.op().operands.pop_back();
  return {{}, offset, bytes_of(type)};
}

void emit_call(Instruction& in, std::size_t callee, CallOp call) {
  KernelBuilder& kernel = in.function().kernel();
  const std::string_view name = in.term(callee).name;
  const std::optional<std::uint32_t> index = kernel.symbols().function(name);
  if (!index) {
    // The prototype or list of targets that ends an indirect call only serves the assembler.
    if (in.operand_count() > callee + 1 &&
        !in.is_written_as(in.operand_count() - 1, OperandSyntax::Form::arguments))
      in.take_term(in.operand_count() - 1);
    in.source(callee, Type::u64);
  } else if (in.take_term(callee); kernel.module().functions[*index].has_body) {
    call.function_address = function_address(*index);
  } else {
    return emit_runtime_function(in, name, call);
  }
  in.emit(Flow::call, nullptr, std::make_shared<CallOp>(std::move(call)));
}

void decode_call(Instruction& in) {
  const std::size_t callee = in.is_written_as(0, OperandSyntax::Form::arguments) ? 1 : 0;
  CallOp call;
  std::vector<FunctionBuilder::RegisterParameter> arguments;
  std::vector<FunctionBuilder::RegisterParameter> results;
  for (std::size_t k = 0; callee == 1 && k < in.element_count(0); ++k)
    call.results.push_back(call_variable(in, {0, k}, results));
  const bool has_arguments = in.is_written_as(callee + 1, OperandSyntax::Form::arguments);
  for (std::size_t k = 0; has_arguments && k < in.element_count(callee + 1); ++k)
    call.arguments.push_back(call_variable(in, {callee + 1, k}, arguments));
  for (const auto& each : arguments) emit_frame_copy(in, each.value, Role::read, each.local_offset);
  emit_call(in, callee, std::move(call));
  for (const auto& each : results) {
    if (each.value.is_constant) in.reject("a result must be a register or a .param variable");
    emit_frame_copy(in, each.value, Role::written, each.local_offset);
  }
}

/// Cooperative groups trap where a grid is synchronised and its launch was an ordinary one.
void refuse_grid_synchronisation(const KernelCode& code, const Op& trap) {
  if (!code.reads_grid_workspace) return;
  throw Unsupported(
      fmt::format("it traps at {}, as a kernel does that synchronises its whole grid. That needs a "
                  "cooperative launch, which twinkern does not make",
                  code.place_of(trap)));
}

void decode_return(Instruction& in) {
  for (const auto& each : in.function().register_results())
    emit_frame_copy(in, each.value, Role::read, each.local_offset);
  in.emit(in.function().is_kernel() ? Flow::exit : Flow::return_to_caller, nullptr, nullptr);
}

}  // namespace

bool decode_control(Instruction& in) {
  const std::string_view root = in.root();
  if (root == "bra" || root == "brx" || root == "call" || root == "ret") in.take("uni");
  if (root == "bra") {
    in.op().targets = {label_named(in, in.take_term(0).name).number};
    in.emit(Flow::branch, nullptr, nullptr);
  } else if (root == "brx") {
    decode_indexed_branch(in);
  } else if (root == "call") {
    decode_call(in);
  } else if (root == "ret") {
    decode_return(in);
  } else if (root == "exit") {
    in.emit(Flow::exit, nullptr, nullptr);
  } else if (root == "trap" || root == "brkpt") {
    in.emit([](const Op& op, const Warp& warp, Mask lanes) {
      refuse_grid_synchronisation(warp.block->launch.code, op);
      throw_fault(KernelFault::Kind::other, "Trap", op, warp, first_lane(lanes));
    });
  } else if (root == "nanosleep") {
    // The manual allows a sleep of no time at all.
    in.take_type({Type::u32});
    in.take_term(0);
  } else {
    return false;
  }
  return true;
}

}  // namespace twinkern::emulator
