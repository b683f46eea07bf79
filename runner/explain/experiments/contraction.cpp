#include "ptx_tools/ir/opcodes.hpp"
#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

/// ptxas fuses a product with a sum unless one of them states its rounding.
bool is_rounded_product(const PlacedInstruction& instruction) {
  return instruction.group.is_float() && ptx::root_of(instruction.opcode) == "mul" &&
         ptx::has_modifier(instruction.opcode, "rn");
}

void use_operators(Change& change, const Passage& passage) {
  static const std::map<std::string, std::string> operators{{"__fmul_rn", "*"}, {"__fadd_rn", "+"},
                                                            {"__fsub_rn", "-"}, {"__dmul_rn", "*"},
                                                            {"__dadd_rn", "+"}, {"__dsub_rn", "-"}};
  const source::File& file = passage.file;
  for (std::size_t i = passage.range.first; i < passage.range.end; ++i) {
    const std::size_t close = file.at(i + 1).partner;
    if (!operators.contains(file.at(i).text) || !file.at(i + 1).is({"("})) continue;
    const std::vector<source::Range> operands = file.list_in({i + 2, close});
    if (operands.size() != 2) continue;
    const std::size_t comma = operands[0].end;
    add_at(change, file, i,
           {replacing(file, {i, i + 1}, "("),
            {file.path, file.at(comma).begin, file.at(comma + 1).begin,
             ") " + operators.at(file.at(i).text) + " ("},
            after(file, close, ")")},
           file.at(i).text);
  }
}

Changes propose_contraction(const SideCode& own, const SideCode& /*other*/) {
  const std::string effect = " keeps products and sums from being fused.";
  if (const std::string option = own.option_like("fmad"); option.ends_with("false"))
    return {option_change(own, is_rounded_product, option + effect, "-fmad=true")};
  Change pragmas{"pragma", "the pragma" + effect, "Turn it ON."};
  for (const source::File& file : own.files()) {
    for (const source::Range directive : file.directives) {
      if (file.has(directive, {"FP_CONTRACT"}) && file.at(directive.end - 1).is({"OFF"}))
        add_at(pragmas, file, directive.first,
               {replacing(file, {directive.end - 1, directive.end}, "ON")});
    }
  }
  Change intrinsics{"intrinsics", "{}" + effect, "Write * and + instead."};
  for (const Passage& passage : own.passages_with(any_instruction))
    use_operators(intrinsics, passage);
  return {pragmas, intrinsics};
}

}  // namespace

Kind contraction() {
  return {"contraction", "contraction", propose_contraction,
          [](const PlacedInstruction& instruction, Language) {
            return is_rounded_product(instruction);
          },
          true};
}

}  // namespace twinkern::experiments
