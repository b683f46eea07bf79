#pragma once

#include <vector>

#include "emulator/code/type.hpp"
#include "ptx_tools/parse/module.hpp"

namespace twinkern::emulator {

/// A Declaration is one name of a statement such as `.shared .align 4 .b8 a[64], b[64];`.
struct Declaration {
  std::uint32_t id = 0;  ///< This is the index of the name among the module's operands.
  std::uint32_t line = 0;
  std::string_view space{};  ///< The space has its dot, as in ".shared".
  std::string_view name{};
  /// Samplers and surfaces have no type that the emulator knows.
  std::optional<Type> type{};
  std::uint32_t vector_length = 1;
  std::uint64_t alignment = 1;
  bool is_extern = false;
  std::optional<std::uint64_t> range{};  ///< The range is 10 for %r<10>.
  /// An open dimension, as in `a[]`, is 0.
  std::vector<std::uint64_t> dimensions{};
  std::string_view initialiser{};

  [[nodiscard]] std::uint64_t element_bytes() const { return type ? bytes_of(*type) : 0; }
  /// The size is capped far above every limit, so that sums of sizes cannot overflow.
  [[nodiscard]] std::uint64_t bytes() const;
};

std::vector<Declaration> declarations_of(const ptx::Module& module,
                                         const ptx::Statement& statement);
/// Gives the declarations among these statements that are in the state space.
std::vector<Declaration> declarations_in(const ptx::Module& module, ptx::Range statements,
                                         std::string_view space);

}  // namespace twinkern::emulator
