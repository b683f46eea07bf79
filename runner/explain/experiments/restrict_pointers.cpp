#include "ptx_tools/ir/opcodes.hpp"
#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

Changes propose_restrict(const SideCode& own, const SideCode& /*other*/) {
  const std::string keyword = own.is_cuda() ? "__restrict__" : "restrict";
  Change change{"all", "the compiler must assume that {} may overlap other memory.",
                "Add " + keyword + ", if they never do."};
  for (const UsedFunction& kernel : own.kernels()) {
    const source::File& file = kernel.file;
    for (const source::Range parameter : kernel.function.parameters) {
      const std::size_t name = parameter.end - 1;
      if (!file.has(parameter, {"*"}) || file.at(name).kind != source::TokenKind::name ||
          file.has(parameter, {"restrict", "__restrict", "__restrict__", "__constant", "constant",
                               "volatile"}))
        continue;
      add_at(change, file, name, {before(file, name, keyword + ' ')}, file.at(name).text);
    }
  }
  return {change};
}

bool is_ordinary_global_load(const PlacedInstruction& instruction, Language /*language*/) {
  return instruction.group == ptx::Class{ptx::Category::load, ptx::Space::global} &&
         !ptx::has_modifier(instruction.opcode, "nc");
}

}  // namespace

Kind restrict_pointers() {
  return {"restrict", "restrict", propose_restrict, is_ordinary_global_load};
}

}  // namespace twinkern::experiments
