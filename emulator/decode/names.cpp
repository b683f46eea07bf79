#include "emulator/decode/names.hpp"

#include "emulator/decode/errors.hpp"

namespace twinkern::emulator {

Names::Names(const ptx::Module& module, const ptx::Function& function) {
  for (const std::uint32_t index : function.body.indices()) {
    const ptx::Statement& statement = module.statements[index];
    if (statement.kind == ptx::StatementKind::open) {
      scopes_.push_back({current_});
      current_ = scopes_.size() - 1;
    } else if (statement.kind == ptx::StatementKind::close) {
      close_scope();
    } else if (statement.kind == ptx::StatementKind::label) {
      const ptx::Statement& next = module.statements[std::min(index + 1, function.body.end - 1)];
      const Label label{label_count_++,
                        module.view(next.head) == ".branchtargets" ? &next : nullptr};
      if (!scopes_[current_].labels.emplace(module.view(statement.head), label).second)
        reject_at(statement.line, fmt::format("{} is defined twice", module.view(statement.head)));
    }
  }
}

void Names::open_scope() { current_ = ++opened_; }

void Names::declare_register(const Declaration& declaration) {
  const unsigned bits = declaration.type ? bits_of(*declaration.type) : 0;
  if (bits == 0 || !declaration.dimensions.empty() || !declaration.initialiser.empty() ||
      (bits == 128 && declaration.vector_length > 1))
    refuse_at(declaration.line, fmt::format("a register such as {}", declaration.name));
  Scope& scope = scopes_[current_];
  (declaration.range ? scope.ranges : scope.registers)[declaration.name] = {
      declaration.id, declaration.range.value_or(0), std::min(bits, 64U),
      bits == 128 ? 2 : declaration.vector_length};
}

void Names::declare(std::string_view name, const Symbol& symbol) {
  scopes_[current_].symbols[name] = symbol;
}

template <class Value>
const Value* Names::find(std::unordered_map<std::string_view, Value> Scope::* table,
                         std::string_view name) const {
  for (std::uint32_t scope = current_;; scope = scopes_[scope].parent) {
    const auto& names = scopes_[scope].*table;
    if (const auto found = names.find(name); found != names.end()) return &found->second;
    if (scope == 0) return nullptr;
  }
}

const Symbol* Names::find_symbol(std::string_view name) const {
  return find(&Scope::symbols, name);
}

const Label* Names::find_label(std::string_view name) const { return find(&Scope::labels, name); }

std::optional<Names::RegisterName> Names::find_whole_register(std::string_view name) const {
  constexpr std::size_t most_digits = 10;
  const std::size_t digits = std::max(name.find_last_not_of("0123456789") + 1,
                                      name.size() - std::min(name.size(), most_digits));
  for (std::uint32_t index = current_;; index = scopes_[index].parent) {
    const Scope& scope = scopes_[index];
    if (scope.symbols.contains(name)) return std::nullopt;
    if (const auto found = scope.registers.find(name); found != scope.registers.end())
      return found->second;
    // A range's own name may end in digits, so each way of splitting them is tried.
    for (std::size_t split = digits; split < name.size(); ++split) {
      const auto range = scope.ranges.find(name.substr(0, split));
      const auto number = ptx::integer_value(name.substr(split));
      if (range == scope.ranges.end() || !number || *number >= range->second.number) continue;
      RegisterName member = range->second;
      member.number = *number;
      return member;
    }
    if (index == 0) return std::nullopt;
  }
}

std::optional<Names::RegisterName> Names::find_register(std::string_view name) const {
  const std::size_t dot = name.find('.');
  std::optional<RegisterName> found = find_whole_register(name.substr(0, dot));
  if (!found || dot == std::string_view::npos) return found;
  const std::size_t letter = std::string_view("xyzwrgba").find(name.back());
  if (dot + 2 != name.size() || letter == std::string_view::npos || found->components == 1 ||
      letter % 4 >= found->components)
    return std::nullopt;
  found->component = letter % 4;
  return found;
}

Operand Names::operand_of(const RegisterName& name, std::uint32_t component) {
  const auto [found, is_new] =
      used_registers_.try_emplace({name.declaration, name.number, component});
  if (is_new) found->second = new_register(name.bits);
  return found->second;
}

Operand Names::new_register(unsigned bits) {
  return {register_count_++, static_cast<std::uint8_t>(bits), bits == 64};
}

}  // namespace twinkern::emulator
