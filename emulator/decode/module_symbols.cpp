#include "emulator/decode/module_symbols.hpp"

#include <bit>
#include <cstring>
#include <functional>

#include "emulator/decode/errors.hpp"
#include "emulator/limits.hpp"
#include "emulator/run/locate.hpp"

namespace twinkern::emulator {
namespace {

using ElementVisitor = std::function<void(std::uint64_t, const Term&)>;

/// Visits each term of an initialiser with the number of its element, and returns the number after
/// the last. `sizes` has the elements in each inner list, since a short one is padded with zeros.
std::uint64_t visit_elements(ptx::Cursor& cursor, std::span<const std::uint64_t> sizes,
                             std::uint64_t next, const ElementVisitor& visit) {
  if (!cursor.accept('{')) {
    visit(next, read_term(cursor));
    return next + 1;
  }
  if (cursor.accept('}')) return next;
  do {
    const std::uint64_t least = next + (cursor.at('{') && !sizes.empty() ? sizes[0] : 0);
    next =
        std::max(least, visit_elements(cursor, sizes.subspan(sizes.empty() ? 0 : 1), next, visit));
  } while (cursor.accept(','));
  cursor.expect('}', "'}'");
  return next;
}

/// Gives the elements that one step of each dimension passes, the outermost first.
std::vector<std::uint64_t> inner_sizes(Declaration declaration) {
  std::vector<std::uint64_t> sizes;
  while (!declaration.dimensions.empty() && sizes.size() < 32) {
    declaration.dimensions.erase(declaration.dimensions.begin());
    sizes.push_back(declaration.bytes() / declaration.element_bytes());
  }
  return sizes;
}

std::uint64_t visit_initialiser(const Declaration& declaration, const ElementVisitor& visit) {
  return read_at(declaration.line, declaration.initialiser, [&] {
    ptx::Cursor cursor(declaration.initialiser);
    const std::uint64_t count = visit_elements(cursor, inner_sizes(declaration), 0, visit);
    cursor.expect(ptx::TokenKind::end, "the end of the initialiser");
    return count;
  });
}

}  // namespace

std::uint64_t Symbol::generic_address() const { return window_base(window_of(space)) + address; }

ModuleSymbols::ModuleSymbols(const ptx::Module& module, AddressSpace& memory)
    : module_(module), memory_(memory) {
  for (std::uint32_t index = 0; index < module.functions.size(); ++index) {
    const ptx::Function& each = module.functions[index];
    if (each.has_body || !function(module.view(each.name)))
      functions_[module.view(each.name)] = index;
  }
  std::vector<Declaration> stored;
  for (const ptx::Item& item : module.items) {
    if (!item.is_function) add_statement(module.statements[item.index]);
    const ptx::Range statements = item.is_function ? module.functions[item.index].body
                                                   : ptx::Range{item.index, item.index + 1};
    for (const char* space : {".global", ".const"})
      std::ranges::move(declarations_in(module, statements, space), std::back_inserter(stored));
  }
  std::erase_if(
      stored, [](const Declaration& each) { return each.is_extern || each.element_bytes() == 0; });
  for (Declaration& each : stored) place(each);
  // An initialiser may hold the address of a variable that is declared after it.
  for (const Declaration& each : stored) {
    if (!each.initialiser.empty()) initialise(each, memory_of(variables_.at(each.id)));
  }
}

void ModuleSymbols::add_statement(const ptx::Statement& statement) {
  if (statement.kind == ptx::StatementKind::declaration) {
    for (Declaration& each : declarations_of(module_, statement)) {
      if (!each.is_extern || !declarations_.contains(each.name)) declarations_[each.name] = each;
    }
  } else if (module_.view(statement.head) == ".alias" && statement.operands.size() == 2) {
    if (const auto index = function(module_.operand(statement, 1)))
      functions_[module_.operand(statement, 0)] = *index;
  }
}

void ModuleSymbols::place(Declaration& declaration) {
  if (!declaration.dimensions.empty() && declaration.dimensions[0] == 0 &&
      !declaration.initialiser.empty()) {
    const std::uint64_t step = std::max<std::uint64_t>(inner_sizes(declaration)[0], 1);
    const std::uint64_t elements =
        visit_initialiser(declaration, [](std::uint64_t, const Term&) {});
    declaration.dimensions[0] = round_up(elements, step) / step;
  }
  const std::uint64_t bytes = declaration.bytes();
  if (declaration.space == ".const") {
    const std::uint64_t offset = round_up(constant_memory_.size(), declaration.alignment);
    if (offset + bytes > max_constant_bytes)
      reject_at(declaration.line, "the module's constant variables take more than 64 KiB");
    constant_memory_.resize(offset + bytes);
    variables_[declaration.id] = {Space::constant, offset, bytes};
    return;
  }
  global_bytes_ += bytes;
  if (global_bytes_ > max_variable_bytes)
    refuse_at(declaration.line, "a module with more than 4 GiB of variables");
  mappings_.push_back(
      memory_.map(global_memory_.emplace_back(bytes), std::string(declaration.name)));
  variables_[declaration.id] = {Space::global, mappings_.back()->address, bytes};
}

void ModuleSymbols::initialise(const Declaration& declaration, std::span<std::byte> memory) const {
  const std::uint64_t bytes = declaration.element_bytes();
  visit_initialiser(declaration, [&](std::uint64_t element, const Term& term) {
    if (element >= memory.size() / bytes)
      reject_at(declaration.line, fmt::format("{} has too many values", declaration.name));
    const std::uint64_t value = value_of(term, declaration);
    std::memcpy(&memory[element * bytes], &value, std::min<std::uint64_t>(bytes, sizeof value));
  });
}

std::uint64_t ModuleSymbols::value_of(const Term& term, const Declaration& declaration) const {
  std::optional<std::uint64_t> value;
  const Declaration* named = this->declaration(term.name);
  if (term.name.empty()) {
    value = term.bits_as(declaration.type.value_or(Type::b8));
  } else if (const auto index = function(term.name)) {
    value = function_address(*index);
  } else if (const Symbol* symbol = named != nullptr ? variable(named->id) : nullptr) {
    value = (term.is_generic ? symbol->generic_address() : symbol->address) + term.value;
  }
  if (!value) refuse_at(declaration.line, fmt::format("the initialiser of {}", declaration.name));
  return term.byte_mask == 0 ? *value
                             : (*value & term.byte_mask) >> std::countr_zero(term.byte_mask);
}

const Symbol* ModuleSymbols::variable(std::uint32_t id) const {
  const auto found = variables_.find(id);
  return found == variables_.end() ? nullptr : &found->second;
}

const Declaration* ModuleSymbols::declaration(std::string_view name) const {
  const auto found = declarations_.find(name);
  return found == declarations_.end() ? nullptr : &found->second;
}

std::optional<std::uint32_t> ModuleSymbols::function(std::string_view name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? std::nullopt : std::optional(found->second);
}

std::span<std::byte> ModuleSymbols::memory_of(const Symbol& variable) {
  if (variable.space == Space::global) return memory_.find(variable.address)->memory;
  return constant_memory().subspan(variable.address, variable.bytes);
}

}  // namespace twinkern::emulator
