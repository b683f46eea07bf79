#pragma once

#include <unordered_map>

#include "ptx_tools/ir/routine.hpp"

namespace twinkern::ptx {

/// Globals are a module's variables and the functions that it defines.
using Globals = std::unordered_map<std::string_view, SymbolKind>;

/// Returns the name that an operand of a declaration declares.
std::string_view declared_name(std::string_view declarator);

/// Finds the symbol that a name means at one place in a function. A symbol is added to the list
/// when it is first mentioned, so that its number does not depend on its name.
class Scopes {
 public:
  Scopes(const Module& module, const Globals& globals, std::vector<Symbol>& symbols)
      : module_(module), globals_(globals), symbols_(symbols) {}

  void declare_all(const Function& function);
  /// Enters or leaves a scope where the statement is a brace. The body's braces must come in order.
  void pass(const Statement& brace);
  /// Returns the symbol that `name` means at the statement with this index, or `none` for %tid and
  /// all else that is not declared.
  std::uint32_t find(std::string_view name, std::uint32_t statement);
  /// Adds a symbol for a register that is written although nothing declares it.
  std::uint32_t add_register(std::string_view name);

 private:
  struct Declaration {
    SymbolKind kind = SymbolKind::reg;
    std::string shape{};
    std::uint32_t statement = 0;  ///< The name is visible from this statement on.
    std::uint64_t count = 0;  ///< The count is 10 for the range %r<10>, and 0 for a single name.
    std::uint32_t symbol = none;
    /// For a range, `members` holds each register's symbol by its number.
    std::vector<std::uint32_t> members{};
  };
  using Table = std::unordered_map<std::string_view, Declaration>;
  struct Scope {
    std::uint32_t parent = none;
    Table names{};
    Table ranges{};
  };

  void declare(std::uint32_t statement, const std::string& position);
  std::uint32_t find_in(Scope& scope, std::string_view name, std::uint32_t statement);
  std::uint32_t member_of(Scope& scope, Declaration& range, std::string_view name,
                          std::uint64_t number);
  std::uint32_t symbol_of(const Declaration& declaration, std::uint32_t& symbol,
                          std::string_view name);
  std::uint32_t symbol_of(Declaration& declaration, std::string_view name) {
    return symbol_of(declaration, declaration.symbol, name);
  }

  const Module& module_;
  const Globals& globals_;
  std::vector<Symbol>& symbols_;
  std::vector<Scope> scopes_ = std::vector<Scope>(1);
  Table used_globals_;
  std::uint32_t current_ = 0;
  std::uint32_t opened_ = 0;
  std::uint64_t spare_members_ = 0;
};

/// Returns whether the label at this index names a table of targets or a prototype, and not a place
/// in the code.
bool names_table(const Module& module, const Function& function, std::uint32_t label);

}  // namespace twinkern::ptx
