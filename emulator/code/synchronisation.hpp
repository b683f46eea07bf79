#pragma once

#include <functional>

#include "emulator/code/kernel_code.hpp"

// These are the states of the ops at which threads wait for each other.
namespace twinkern::emulator {

constexpr unsigned barriers_of_block = 16;

/// The op's operands are the barrier's number and its count of threads, which is 0 for the whole
/// block. A reduction adds its destination and its predicate.
struct BarrierOp {
  enum class Kind : std::uint8_t { sync, arrive, count, all, any };
  Kind kind = Kind::sync;
  /// All the threads of a warp must come to the same instruction, as with `__syncthreads`.
  bool is_aligned = true;
};

/// An Exchange holds the operands of all the lanes that take part in a collective instruction. They
/// may have come to different instructions with the same opcode.
struct Exchange {
  Mask lanes = 0;
  /// Each lane's member mask is limited to `lanes`, and is all of `lanes` where the form has none.
  PerLane<Mask> members{};
  /// `values[k][lane]` is operand k, zero-extended. It is to be set for each written operand.
  std::array<PerLane<std::uint64_t>, 6> values;
};

struct Collective {
  std::function<void(Exchange&)> exchange;
  std::optional<std::uint32_t> members_operand{};  ///< The forms without `.sync` have none.
  bool orders_memory = false;
};

/// A CallOp copies the caller's `.param` variables to the callee's parameters, and its results
/// back. An indirect call has the function's address as its only operand.
struct CallOp {
  std::optional<std::uint64_t> function_address{};
  std::vector<Extent> arguments{};
  std::vector<Extent> results{};

  [[nodiscard]] bool fits(const FunctionCode& callee) const {
    return arguments.size() == callee.parameters.size() && results.size() <= callee.results.size();
  }
};

}  // namespace twinkern::emulator
