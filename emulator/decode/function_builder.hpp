#pragma once

#include "emulator/decode/kernel_builder.hpp"
#include "emulator/decode/names.hpp"

namespace twinkern::emulator {

/// A FunctionBuilder decodes one function, and appends its ops to the kernel's.
class FunctionBuilder {
 public:
  /// A function that takes or returns registers keeps each in a local variable during a call.
  struct RegisterParameter {
    Operand value;
    std::uint32_t local_offset = 0;
  };

  FunctionBuilder(KernelBuilder& kernel, const ptx::Function& function);

  void build();

  KernelBuilder& kernel() { return kernel_; }
  Names& names() { return names_; }
  [[nodiscard]] bool is_kernel() const { return function_.is_entry; }
  /// Looks in the function's scopes, and then in the module.
  [[nodiscard]] std::optional<Symbol> find_symbol(std::string_view name) const;
  /// Gives the offset of new local memory, which is free again when the current scope closes.
  std::uint32_t reserve_local(std::uint64_t bytes, std::uint64_t alignment, std::uint32_t line);
  Operand carry_flag();
  [[nodiscard]] const std::vector<RegisterParameter>& register_results() const {
    return register_results_;
  }
  void append(OpDetails op) { ops_.push_back(std::move(op)); }

 private:
  std::vector<Extent> declare_parameters(ptx::Range statements,
                                         std::vector<RegisterParameter>& in_registers);
  Symbol place_kernel_parameter(const Declaration& declaration);
  void declare(const Declaration& declaration);
  void add_statement(const ptx::Statement& statement);
  void add_instruction(const ptx::Statement& statement);
  void decode(OpDetails blank, std::vector<OperandSyntax> operands);
  [[nodiscard]] OperandSyntax with_components(OperandSyntax operand) const;
  [[nodiscard]] OpDetails blank_op(std::string opcode, std::uint32_t line) const;

  KernelBuilder& kernel_;
  const ptx::Module& module_;
  const ptx::Function& function_;
  Names names_;
  FunctionCode code_;
  std::vector<OpDetails> ops_;
  std::vector<std::uint32_t> label_ops_;  ///< Each label's number leads to the op that follows it.
  std::vector<std::uint64_t> local_ends_{0};  ///< Each open scope has an entry.
  std::vector<RegisterParameter> register_results_;
  std::optional<Operand> carry_flag_;
  std::uint32_t source_ = no_source;
};

}  // namespace twinkern::emulator
