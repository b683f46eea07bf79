#include "ptx_tools/ir/opcodes.hpp"
#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

bool has_fast_math(const SideCode& code) {
  return !code.option_like("use_fast_math").empty() ||
         !code.option_like("cl-fast-relaxed-math").empty();
}

Changes propose_fast_math(const SideCode& own, const SideCode& other) {
  if (has_fast_math(own) || !has_fast_math(other)) return {};
  return {option_change(
      own, [](const PlacedInstruction& each) { return each.group.is_float(); },
      "only the other side is compiled for fast math.",
      own.is_cuda() ? "--use_fast_math" : "-cl-fast-relaxed-math")};
}

bool is_unflushed_real(const PlacedInstruction& instruction, Language /*language*/) {
  return instruction.group.category == ptx::Category::float32 &&
         !ptx::has_modifier(instruction.opcode, "ftz");
}

}  // namespace

Kind fast_math() { return {"fast-math", "fast math", propose_fast_math, is_unflushed_real, true}; }

}  // namespace twinkern::experiments
