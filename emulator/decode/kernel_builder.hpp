#pragma once

#include <map>

#include "emulator/code/kernel_code.hpp"
#include "emulator/decode/module_symbols.hpp"

namespace twinkern::emulator {

/// A KernelBuilder fills a KernelCode, and holds what the kernel's functions share meanwhile.
class KernelBuilder {
 public:
  KernelBuilder(const ptx::Module& module, const ModuleSymbols& symbols, KernelCode& code)
      : module_(module), symbols_(symbols), code_(code) {}

  void build(const ptx::Function& kernel, std::uint32_t shared_gap_bytes);

  [[nodiscard]] const ptx::Module& module() const { return module_; }
  [[nodiscard]] const ModuleSymbols& symbols() const { return symbols_; }
  KernelCode& code() { return code_; }

  /// Gives a global, constant or shared variable by its declaration's id, or null for any other.
  [[nodiscard]] const Symbol* variable(std::uint32_t id) const;
  /// Gives an operand that has the value in every lane.
  Operand constant(std::uint64_t value, Type type);
  /// Reads a .loc directive, and gives its index among the source lines.
  std::uint32_t add_source_line(const ptx::Statement& loc);

 private:
  void read_attributes(const ptx::Function& kernel);
  void place_shared(const std::vector<Declaration>& declarations, std::uint32_t gap_bytes);
  void link();

  const ptx::Module& module_;
  const ModuleSymbols& symbols_;
  KernelCode& code_;
  std::unordered_map<std::uint32_t, Symbol> shared_;
  /// Each key is a value and the bytes that it takes for a warp.
  std::map<std::pair<std::uint64_t, std::size_t>, std::uint32_t> constant_offsets_;
  /// `inlined_at` names a line by its file, line and column, and means the latest .loc with those.
  std::map<std::vector<std::uint64_t>, std::uint32_t> latest_lines_;
};

}  // namespace twinkern::emulator
