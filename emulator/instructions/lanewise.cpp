#include "emulator/instructions/lanewise.hpp"

#include <algorithm>

namespace twinkern::emulator {

void emit_per_lane(Instruction& in, std::function<void(LaneValues&)> compute) {
  const std::size_t count = in.op().operands.size();
  if (count > LaneValues().size()) in.refuse();
  in.emit([count, compute = std::move(compute)](const Op& op, const Warp& warp, Mask lanes) {
    for_each_lane(lanes, [&](unsigned lane) {
      LaneValues values{};
      for (std::size_t k = 0; k < count; ++k) {
        if (op[k].role == Role::read) values[k] = warp.get(op[k], lane);
      }
      compute(values);
      for (std::size_t k = 0; k < count; ++k) {
        if (op[k].role != Role::read) warp.set(op[k], lane, values[k]);
      }
    });
  });
}

void emit_negation(Instruction& in) {
  in.emit([](const Op& op, const Warp& warp, Mask lanes) {
    warp.set_predicate(op[0], ~warp.predicate(op[1]), lanes);
  });
}

#if defined(__x86_64__)
bool host_has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
}
#endif

void require_storage(Instruction& in, std::initializer_list<std::size_t> sizes) {
  const std::vector<Operand>& operands = in.op().operands;
  const auto fits = [](const Operand& operand, std::size_t size) {
    return operand.is_predicate() == (size == 0) && operand.is_wide == (size == 8);
  };
  if (!std::ranges::equal(operands, sizes, fits) || operands[0].role == Role::read)
    in.refuse("with registers of these sizes");
}

}  // namespace twinkern::emulator
