#include "ptx_tools/ir/opcodes.hpp"
#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

Changes propose_unrolling(const SideCode& own, const SideCode& /*other*/) {
  const std::string too_little = "the loop is not unrolled far enough.";
  Change freed{"freed", "the pragma limits how far the loop is unrolled.", "Remove it."};
  Change whole{"whole", too_little, "Put #pragma unroll before it."};
  Change eightfold{"8", too_little, "Put #pragma unroll 8 before it."};
  Change rolled{"1", "the loop is unrolled too far.", "Put #pragma unroll 1 before it."};
  eightfold.is_speculative = rolled.is_speculative = true;
  for (const UsedFunction& used : own.functions()) {
    const source::File& file = used.file;
    for (const source::Loop& loop : file.loops_in(used.function.body)) {
      if (!own.profiled().ptx.empty() && !own.has_in({file, loop.tokens}, any_instruction))
        continue;
      const auto set = [&](Change& change, const std::string& pragma) {
        if (file.text_of(loop.pragma) == pragma) return;
        add_at(change, file, loop.tokens.first, {with_pragma(file, loop, pragma)});
      };
      if (loop.pragma.end > loop.pragma.first && !file.at(loop.pragma.end - 1).is({"unroll"}))
        add_at(freed, file, loop.pragma.first, {with_pragma(file, loop, "")});
      set(whole, "#pragma unroll");
      if (!loop.is_innermost) continue;
      set(eightfold, "#pragma unroll 8");
      set(rolled, "#pragma unroll 1");
    }
  }
  return {freed, whole, eightfold, rolled};
}

bool is_branch(const PlacedInstruction& instruction, Language /*language*/) {
  return ptx::root_of(instruction.opcode) == "bra";
}

}  // namespace

Kind unrolling() { return {"unrolling", "unrolling", propose_unrolling, is_branch}; }

}  // namespace twinkern::experiments
