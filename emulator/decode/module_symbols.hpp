#pragma once

#include <deque>
#include <unordered_map>

#include "emulator/address_space.hpp"
#include "emulator/aligned_bytes.hpp"
#include "emulator/code/access.hpp"
#include "emulator/decode/declaration.hpp"
#include "emulator/decode/operand_syntax.hpp"

namespace twinkern::emulator {

/// A Symbol is the place of a variable, a parameter or a function.
struct Symbol {
  Space space = Space::global;  ///< A function's address is a generic one.
  /// The address is within the space. A local one counts from the start of its function's frame.
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;

  /// A local symbol's result still lacks the start of the frame.
  [[nodiscard]] std::uint64_t generic_address() const;
};

/// ModuleSymbols holds a module's global and constant memory, and knows the names outside
/// functions.
class ModuleSymbols {
 public:
  ModuleSymbols(const ptx::Module& module, AddressSpace& memory);

  /// Gives a global or constant variable by its declaration's id, or null for any other.
  [[nodiscard]] const Symbol* variable(std::uint32_t id) const;
  [[nodiscard]] const Declaration* declaration(std::string_view name) const;
  /// Gives a function's index in the module, preferring its definition to its prototype.
  [[nodiscard]] std::optional<std::uint32_t> function(std::string_view name) const;
  [[nodiscard]] std::span<std::byte> memory_of(const Symbol& variable);
  [[nodiscard]] std::span<std::byte> constant_memory() { return constant_memory_; }

 private:
  void add_statement(const ptx::Statement& statement);
  void place(Declaration& declaration);
  void initialise(const Declaration& declaration, std::span<std::byte> memory) const;
  [[nodiscard]] std::uint64_t value_of(const Term& term, const Declaration& declaration) const;

  const ptx::Module& module_;
  AddressSpace& memory_;
  std::unordered_map<std::string_view, Declaration> declarations_;
  std::unordered_map<std::string_view, std::uint32_t> functions_;
  std::unordered_map<std::uint32_t, Symbol> variables_;
  AlignedBytes constant_memory_;
  std::deque<AlignedBytes> global_memory_;
  std::uint64_t global_bytes_ = 0;
  std::vector<Mapping> mappings_;
};

constexpr std::uint64_t function_address(std::uint32_t index) {
  return window_base(Window::function) + std::uint64_t{index} * 16;
}

}  // namespace twinkern::emulator
