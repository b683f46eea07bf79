#include "ptx_tools/ir/opcodes.hpp"
#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

bool is_exact_root(const PlacedInstruction& instruction) {
  return ptx::root_of(instruction.opcode) == "sqrt" && ptx::type_of(instruction.opcode) == "f32" &&
         !ptx::has_modifier(instruction.opcode, "approx");
}

Changes propose_approximate_roots(const SideCode& own, const SideCode& /*other*/) {
  const std::string reciprocal = own.is_cuda() ? "rsqrtf" : "rsqrt";
  Change reciprocals{"reciprocal", "1 / sqrt is an exact root and then an exact division.",
                     "Write " + reciprocal + '.'};
  const std::string cause = "an exact square root takes many instructions.";
  Change roots{"root", cause, "Write native_sqrt."};
  for (const auto& [file, range] : own.passages_with(is_exact_root)) {
    for (std::size_t i = range.first; i < range.end; ++i) {
      if (!file.at(i).is({"sqrt", "sqrtf"}) || !file.at(i + 1).is({"("})) continue;
      add_at(roots, file, i, {replacing(file, {i, i + 1}, "native_sqrt")});
      if (file.at(i - 1).is({"/"}) && file.at(i - 2).is({"1", "1.f", "1.0f", "1.0F"}) &&
          !file.at(i - 3).is({"/"}))
        add_at(reciprocals, file, i, {replacing(file, {i - 2, i + 1}, reciprocal)});
    }
  }
  // CUDA has no function for an approximate root.
  if (own.is_cuda()) roots = option_change(own, is_exact_root, cause, "-prec-sqrt=false");
  roots.variant = "root";
  return {reciprocals, roots};
}

}  // namespace

Kind square_root() {
  return {"square-root", "exact roots", propose_approximate_roots,
          [](const PlacedInstruction& instruction, Language) { return is_exact_root(instruction); },
          true};
}

}  // namespace twinkern::experiments
