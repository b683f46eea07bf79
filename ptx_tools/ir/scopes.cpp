#include "ptx_tools/ir/scopes.hpp"

#include "ptx_tools/ir/opcodes.hpp"
#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/parse/lexer.hpp"

namespace twinkern::ptx {
namespace {

/// Only a register's width bears on the code: .f32 and .b32 hold the same.
std::string register_shape(std::string_view qualifiers) {
  std::string shape = "%";
  for_each_token(qualifiers, [&](const Token& token) {
    if (token.text == ".reg") return;
    const std::uint32_t bits = type_bits(token.text.substr(1));
    shape += bits > 0 ? std::to_string(bits) : std::string(token.text);
  });
  return shape;
}

/// Returns 10 for "%r<10>", and 0 for a declarator that is no range.
std::uint64_t range_count(std::string_view declarator) {
  Lexer lexer(declarator);
  lexer.next();
  return lexer.next().is('<') ? integer_value(lexer.next().text).value_or(0) : 0;
}

}  // namespace

std::string_view declared_name(std::string_view declarator) {
  return Lexer(declarator).next().text;
}

bool names_table(const Module& module, const Function& function, std::uint32_t label) {
  return label + 1 < function.body.end && is_table(module.view(module.statements[label + 1].head));
}

void Scopes::declare(std::uint32_t statement, const std::string& position) {
  const Statement& declaration = module_.statements[statement];
  const std::string_view qualifiers = module_.view(declaration.head);
  Declaration entry{SymbolKind::variable, "$variable", statement};
  if (!position.empty()) {
    entry = {SymbolKind::parameter, position, statement};
  } else if (Lexer(qualifiers).next().text == ".reg") {
    entry = {SymbolKind::reg, register_shape(qualifiers), statement};
  }
  for (const std::uint32_t index : declaration.operands.indices()) {
    const std::string_view declarator = module_.view(module_.operands[index]);
    // Only a range of registers becomes symbols, which a diff matches by use. The members of a
    // range of variables keep their names, since a variable's place in its range matters.
    entry.count = entry.kind == SymbolKind::reg ? range_count(declarator) : 0;
    Scope& scope = scopes_[current_];
    (entry.count > 0 ? scope.ranges : scope.names).try_emplace(declared_name(declarator), entry);
  }
}

void Scopes::declare_all(const Function& function) {
  spare_members_ = std::uint64_t{8} * function.body.size();
  for (const std::uint32_t index : function.returns.indices())
    declare(index, "$ret" + std::to_string(index - function.returns.begin));
  for (const std::uint32_t index : function.parameters.indices())
    declare(index, "$arg" + std::to_string(index - function.parameters.begin));
  // The body is a scope of its own, and may hide a parameter.
  current_ = opened_ = 1;
  scopes_.push_back({0});
  for (const std::uint32_t index : function.body.indices()) {
    const Statement& statement = module_.statements[index];
    if (statement.kind == StatementKind::open) scopes_.push_back({current_});
    pass(statement);
    if (statement.kind == StatementKind::declaration) declare(index, "");
    if (statement.kind != StatementKind::label) continue;
    scopes_[current_].names.try_emplace(module_.view(statement.head),
                                        names_table(module_, function, index)
                                            ? Declaration{SymbolKind::variable, "$table"}
                                            : Declaration{SymbolKind::label, "$label"});
  }
  opened_ = 1;
}

void Scopes::pass(const Statement& brace) {
  if (brace.kind == StatementKind::open) current_ = ++opened_;
  if (brace.kind == StatementKind::close) current_ = scopes_[current_].parent;
}

/// A range's members are kept in an array, which is much faster than the table. Ranges that are far
/// larger than the function could use fall back to the table, to bound the memory.
std::uint32_t Scopes::member_of(Scope& scope, Declaration& range, std::string_view name,
                                std::uint64_t number) {
  if (range.members.empty() && range.count <= spare_members_) {
    spare_members_ -= range.count;
    range.members.assign(range.count, none);
  }
  if (!range.members.empty()) return symbol_of(range, range.members[number], name);
  return symbol_of(scope.names.try_emplace(name, range).first->second, name);
}

std::uint32_t Scopes::find_in(Scope& scope, std::string_view name, std::uint32_t statement) {
  const auto seen = [&](Table& table, std::string_view key) {
    const auto found = table.find(key);
    return found != table.end() && found->second.statement <= statement ? &found->second : nullptr;
  };
  if (Declaration* declaration = seen(scope.names, name)) return symbol_of(*declaration, name);
  // A range's name may itself end in digits, so each division into name and number is tried.
  constexpr std::size_t most_digits = 10;
  const std::size_t digits =
      std::min(name.size() - 1 - name.find_last_not_of("0123456789"), most_digits);
  for (std::size_t size = name.size() - digits; size < name.size(); ++size) {
    if (name[size] == '0' && size + 1 < name.size()) continue;
    Declaration* range = seen(scope.ranges, name.substr(0, size));
    const std::uint64_t number = integer_value(name.substr(size)).value_or(0);
    if (range != nullptr && number < range->count) return member_of(scope, *range, name, number);
  }
  return none;
}

std::uint32_t Scopes::symbol_of(const Declaration& declaration, std::uint32_t& symbol,
                                std::string_view name) {
  if (symbol == none) {
    symbol = symbols_.size();
    symbols_.push_back({std::string(name), declaration.kind, declaration.shape});
  }
  return symbol;
}

std::uint32_t Scopes::find(std::string_view name, std::uint32_t statement) {
  for (std::uint32_t scope = current_; scope != none; scope = scopes_[scope].parent) {
    if (const std::uint32_t symbol = find_in(scopes_[scope], name, statement); symbol != none)
      return symbol;
  }
  const auto global = globals_.find(name);
  if (global == globals_.end()) return none;
  const SymbolKind kind = global->second;
  const Declaration declaration{kind, kind == SymbolKind::function ? "$function" : "$variable"};
  return symbol_of(used_globals_.try_emplace(name, declaration).first->second, name);
}

std::uint32_t Scopes::add_register(std::string_view name) {
  return symbol_of(
      scopes_[0].names.try_emplace(name, Declaration{SymbolKind::reg, "%"}).first->second, name);
}

}  // namespace twinkern::ptx
