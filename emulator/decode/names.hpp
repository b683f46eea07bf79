#pragma once

#include <map>
#include <unordered_map>

#include "emulator/code/op.hpp"
#include "emulator/decode/module_symbols.hpp"

namespace twinkern::emulator {

/// A Label is a place in the code, or the name of a `.branchtargets` table.
struct Label {
  std::uint32_t number = 0;
  const ptx::Statement* table = nullptr;
};

/// Names finds what a name means at the current place in one function, and numbers its registers.
class Names {
 public:
  /// A RegisterName is a declared register. It has several components where it is a vector, and two
  /// where it has 128 bits.
  struct RegisterName {
    std::uint32_t declaration = 0;
    std::uint64_t number = 0;  ///< The number is 7 for %r7 of %r<10>.
    unsigned bits = 0;         ///< This is the width of a component.
    unsigned components = 1;
    std::optional<std::uint32_t> component{};  ///< A suffix such as .x has chosen this one.
  };

  /// Labels are found first, since a branch may come before its target.
  Names(const ptx::Module& module, const ptx::Function& function);

  void open_scope();
  void close_scope() { current_ = scopes_[current_].parent; }
  void declare_register(const Declaration& declaration);
  void declare(std::string_view name, const Symbol& symbol);

  [[nodiscard]] std::optional<RegisterName> find_register(std::string_view name) const;
  [[nodiscard]] const Symbol* find_symbol(std::string_view name) const;
  [[nodiscard]] const Label* find_label(std::string_view name) const;
  [[nodiscard]] std::uint32_t label_count() const { return label_count_; }

  Operand operand_of(const RegisterName& name, std::uint32_t component);
  Operand new_register(unsigned bits);
  [[nodiscard]] std::uint32_t register_count() const { return register_count_; }

 private:
  struct Scope {
    std::uint32_t parent = 0;
    std::unordered_map<std::string_view, Label> labels{};
    std::unordered_map<std::string_view, Symbol> symbols{};
    std::unordered_map<std::string_view, RegisterName> registers{};
    /// Here a RegisterName's number is the count of its range.
    std::unordered_map<std::string_view, RegisterName> ranges{};
  };

  template <class Value>
  const Value* find(std::unordered_map<std::string_view, Value> Scope::* table,
                    std::string_view name) const;
  [[nodiscard]] std::optional<RegisterName> find_whole_register(std::string_view name) const;

  std::vector<Scope> scopes_ = std::vector<Scope>(1);
  std::uint32_t current_ = 0;
  std::uint32_t opened_ = 0;
  std::uint32_t label_count_ = 0;
  std::uint32_t register_count_ = 0;
  std::map<std::array<std::uint64_t, 3>, Operand> used_registers_;
};

}  // namespace twinkern::emulator
