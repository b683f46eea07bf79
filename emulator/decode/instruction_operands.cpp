// These members of Instruction turn operands as they are written into those of an op.
#include <fmt/core.h>

#include "emulator/decode/function_builder.hpp"
#include "emulator/decode/instruction.hpp"
#include "emulator/instructions/frame.hpp"
#include "emulator/instructions/lanewise.hpp"
#include "emulator/instructions/special_registers.hpp"

namespace twinkern::emulator {

std::size_t Instruction::element_count(std::size_t operand) const {
  return operand < written_.size() ? written_[operand].terms.size() : 0;
}

bool Instruction::is_written_as(std::size_t operand, OperandSyntax::Form form) const {
  return operand < written_.size() && written_[operand].form == form;
}

bool Instruction::is_list(std::size_t operand) const {
  return is_written_as(operand, OperandSyntax::Form::list);
}

const Term& Instruction::term(Slot slot) const {
  if (slot.element >= element_count(slot.operand)) reject("an operand is missing");
  return written_[slot.operand].terms[slot.element];
}

const Term& Instruction::take_term(Slot slot) {
  const Term& found = term(slot);
  is_taken_[slot.operand][slot.element] = true;
  return found;
}

bool Instruction::names_predicate(Slot slot) const {
  const auto name = function_.names().find_register(term(slot).name);
  return name && name->bits == 1;
}

std::uint64_t Instruction::take_number(Slot slot) {
  const Term& number = take_term(slot);
  if (!number.name.empty() || number.literal != Term::Literal::integer)
    reject(fmt::format("operand {} must be an integer constant", slot.operand + 1));
  return number.value;
}

std::uint32_t Instruction::append(const Operand& operand) {
  op_.operands.push_back(operand);
  return op_.operands.size() - 1;
}

std::optional<Operand> Instruction::register_of(const Term& term) {
  const auto name = function_.names().find_register(term.name);
  if (!name) return std::nullopt;
  const auto component = term.component ? term.component : name->component;
  if (!component && name->components > 1) reject(fmt::format("{} is a vector", term.name));
  return function_.names().operand_of(*name, component.value_or(0));
}

Operand Instruction::fitted(Operand operand, const Term& term, Type type, Fit fit) const {
  const unsigned bits = bits_of(type);
  if (term.value != 0) refuse(fmt::format("with an offset from {}", term.name));
  if (operand.bits != bits && (fit == Fit::exact || operand.bits < bits || bits == 1))
    reject(fmt::format("{} has {} bits, and must have {}", term.name, operand.bits, bits));
  operand.bits = bits;
  return operand;
}

std::uint32_t Instruction::destination(Slot slot, Type type, Fit fit) {
  const Term& written = take_term(slot);
  if (written.name == "_") return sink(type);
  const std::optional<Operand> found = register_of(written);
  if (!found || written.is_negated)
    reject(fmt::format("operand {} must be a declared register", slot.operand + 1));
  Operand operand = fitted(*found, written, type, fit);
  operand.role = Role::written;
  return append(operand);
}

std::uint32_t Instruction::source(Slot slot, Type type, Fit fit) {
  const Term& written = take_term(slot);
  if (written.name.empty()) {
    const std::optional<std::uint64_t> bits = written.bits_as(type);
    if (!bits) reject(fmt::format("the constant of operand {} has another type", slot.operand + 1));
    return constant(*bits, type);
  }
  if (written.is_negated && type != Type::pred) reject("only a predicate can be negated");
  std::optional<Operand> operand = register_of(written);
  if (operand) {
    operand = fitted(*operand, written, type, fit);
  } else if (const std::optional<Symbol> symbol = function_.find_symbol(written.name)) {
    operand = address_of(*symbol, symbol->address + written.value, type);
  } else {
    operand = prepare(type, [&](Instruction& before) {
      if (written.value != 0 || !emit_special_register(before, written.name))
        refuse_name(written.name);
    });
  }
  if (!written.is_negated) return append(*operand);
  return append(prepare(type, [&](Instruction& before) {
    before.append(*operand);
    emit_negation(before);
  }));
}

void Instruction::refuse_name(std::string_view name) const {
  // A special register that is not known here cannot be told from an undeclared one.
  if (name.starts_with('%') || function_.kernel().symbols().declaration(name) != nullptr)
    refuse(fmt::format("with {}", name));
  reject(fmt::format("{} is not declared", name));
}

Operand Instruction::prepare(Type type, const std::function<void(Instruction&)>& emit_op) {
  OpDetails unguarded = blank_;
  unguarded.guard.reset();
  Instruction before(function_, std::move(unguarded), {});
  Operand result = before.op_.operands[before.sink(type)];
  emit_op(before);
  result.role = Role::read;
  return result;
}

Operand Instruction::address_of(const Symbol& symbol, std::uint64_t address, Type type) {
  if (bits_of(type) < 32 || is_real(type)) reject("an address must be an integer of 32 or 64 bits");
  if (symbol.space != Space::local || function_.is_kernel())
    return function_.kernel().constant(address, type);
  return prepare(type, [&](Instruction& before) { emit_frame_address(before, address); });
}

std::uint32_t Instruction::constant(std::uint64_t value, Type type) {
  if (type == Type::b128) refuse();
  return append(function_.kernel().constant(value, type));
}

std::uint32_t Instruction::sink(Type type) {
  if (type == Type::b128) refuse();
  Operand operand = function_.names().new_register(bits_of(type));
  operand.role = Role::written;
  return append(operand);
}

std::uint32_t Instruction::carry(Role role) {
  Operand operand = function_.carry_flag();
  operand.role = role;
  return append(operand);
}

void Instruction::operands(Type result, std::initializer_list<Type> sources) {
  destination(0, result);
  std::size_t next = 1;
  for (const Type type : sources) source(next++, type);
}

Address Instruction::address(std::size_t operand, Space space) {
  if (!is_written_as(operand, OperandSyntax::Form::address))
    reject(fmt::format("operand {} must be an address", operand + 1));
  const Term& written = take_term(operand);
  if (written.name.empty()) return {space, constant(written.value, Type::u64)};
  if (const std::optional<Operand> base = register_of(written)) {
    if (base->bits < 32) reject(fmt::format("{} is too narrow for an address", written.name));
    return {space, append(*base), static_cast<std::int64_t>(written.value)};
  }
  const std::optional<Symbol> symbol = function_.find_symbol(written.name);
  if (!symbol) refuse_name(written.name);
  // A call's .param variables are local ones, in a kernel too.
  const bool is_of_call = space == Space::parameter && symbol->space == Space::local;
  if (space != Space::generic && space != symbol->space && !is_of_call)
    reject(fmt::format("{} lies in another state space", written.name));
  return {symbol->space, append(address_of(*symbol, symbol->address + written.value, Type::u64))};
}

}  // namespace twinkern::emulator
