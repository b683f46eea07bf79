#include "ptx_tools/ir/opcodes.hpp"
#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

/// An approximation takes several instructions more where it must allow for denormal numbers.
bool allows_for_denormals(const PlacedInstruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return ptx::type_of(opcode) == "f32" && !ptx::has_modifier(opcode, "ftz") &&
         (ptx::has_modifier(opcode, "approx") || ptx::has_modifier(opcode, "full"));
}

Changes propose_flushing(const SideCode& own, const SideCode& /*other*/) {
  Change change =
      option_change(own, allows_for_denormals, "extra instructions allow for denormal numbers.",
                    own.is_cuda() ? "-ftz=true" : "-cl-denorms-are-zero");
  change.variant = "flush";
  return {change};
}

}  // namespace

Kind denormals() {
  return {"denormals", "denormals", propose_flushing,
          [](const PlacedInstruction& instruction, Language) {
            return allows_for_denormals(instruction);
          },
          true};
}

}  // namespace twinkern::experiments
