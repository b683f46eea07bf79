#include "emulator/decode/register_layout.hpp"

#include "emulator/aligned_bytes.hpp"
#include "emulator/decode/errors.hpp"
#include "emulator/limits.hpp"

namespace twinkern::emulator {
namespace {

struct RegisterUse {
  bool is_mentioned = false;
  bool is_read = false;
  /// The register is set without a guard before it is read, and all in one basic block.
  bool is_temporary = false;
  std::uint32_t block = 0;
  std::uint32_t last_op = 0;
  std::optional<std::uint32_t> offset{};
};

template <class Visit>
void for_each_register(OpDetails& op, const Visit& visit) {
  if (op.guard) visit(*op.guard);
  for (Operand& operand : op.operands) {
    if (!operand.is_constant) visit(operand);
  }
}

std::vector<RegisterUse> find_register_uses(std::vector<OpDetails>& ops, std::uint32_t registers) {
  std::vector<bool> is_target(ops.size());
  for (const OpDetails& op : ops) {
    for (const std::uint32_t target : op.targets) is_target[target] = true;
  }
  std::vector<RegisterUse> uses(registers);
  std::uint32_t block = 0;
  for (std::uint32_t index = 0; index < ops.size(); ++index) {
    // A branch out of a block does not end it here, since the only way back in is at a target.
    if (is_target[index]) ++block;
    // Reads come first, so that a register which an op both reads and writes is no temporary.
    for (const bool reads : {true, false}) {
      for_each_register(ops[index], [&](const Operand& operand) {
        if ((operand.role == Role::read) != reads) return;
        RegisterUse& use = uses[operand.offset];
        if (!use.is_mentioned) use = {true, false, !reads && !ops[index].guard, block};
        use.is_read = use.is_read || reads;
        use.is_temporary = use.is_temporary && use.block == block;
        use.last_op = index;
      });
    }
  }
  return uses;
}

/// Predicates, narrow registers and wide ones never share storage. Their lanes would not line up,
/// so one path of a warp would overwrite the values of another.
class RegisterPools {
 public:
  std::uint32_t take(const Operand& operand, bool is_temporary) {
    Pool& pool = pool_of(operand);
    if (is_temporary && !pool.free.empty()) {
      const std::uint32_t offset = pool.free.back();
      pool.free.pop_back();
      return offset;
    }
    if (pool.next == pool.end) {
      pool.next = bytes_;
      pool.end = bytes_ += round_up(pool.slot_bytes, 64);
      if (bytes_ > max_register_bytes) throw Unsupported("the kernel has too many registers");
    }
    return std::exchange(pool.next, pool.next + pool.slot_bytes);
  }

  void give_back(const Operand& operand) { pool_of(operand).free.push_back(operand.offset); }
  [[nodiscard]] std::uint32_t bytes() const { return bytes_; }

 private:
  struct Pool {
    std::uint32_t slot_bytes;
    std::uint32_t next = 0;
    std::uint32_t end = 0;
    std::vector<std::uint32_t> free{};
  };

  Pool& pool_of(const Operand& operand) {
    return pools_[operand.is_predicate() ? 0 : (operand.is_wide ? 2 : 1)];
  }

  std::array<Pool, 3> pools_{{{sizeof(Mask)}, {4 * warp_size}, {8 * warp_size}}};
  std::uint32_t bytes_ = 0;
};

}  // namespace

std::uint32_t lay_out_registers(std::vector<OpDetails>& ops, std::uint32_t registers) {
  std::vector<RegisterUse> uses = find_register_uses(ops, registers);
  RegisterPools pools;
  for (std::uint32_t index = 0; index < ops.size(); ++index) {
    std::vector<Operand> ending;
    for_each_register(ops[index], [&](Operand& operand) {
      RegisterUse& use = uses[operand.offset];
      if (!use.offset) use.offset = pools.take(operand, use.is_temporary);
      operand.offset = *use.offset;
      if (!use.is_read) operand.role = Role::discarded;
      if (use.last_op == index && std::exchange(use.is_temporary, false)) ending.push_back(operand);
    });
    for (const Operand& operand : ending) pools.give_back(operand);
  }
  return pools.bytes();
}

}  // namespace twinkern::emulator
