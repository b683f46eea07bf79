#include "ptx_tools/ir/opcodes.hpp"
#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

void align_arrays(Change& change, const source::File& file, source::Range statement, bool is_cuda) {
  const std::size_t space = file.find(statement, {"__shared__", "__local", "local"});
  if (space == statement.end ||
      file.has(statement, {"extern", "aligned", "__align__", "alignas", "="}))
    return;
  for (const source::Range declarator : file.list_in(statement)) {
    const std::size_t bracket = file.find(declarator, {"["});
    if (bracket == declarator.end || !file.at(declarator.end - 1).is({"]"})) continue;
    add_at(change, file, bracket,
           {after(file, declarator.end - 1,
                  is_cuda ? " __align__(16)" : " __attribute__((aligned(16)))")},
           file.at(bracket - 1).text);
  }
}

Changes propose_alignment(const SideCode& own, const SideCode& /*other*/) {
  Change change{"16", "without alignment to 16 bytes, loads from {} are not merged.",
                own.is_cuda() ? "Add __align__(16)." : "Add __attribute__((aligned(16)))."};
  for (const UsedFunction& used : own.functions()) {
    for (const source::Range statement : used.file.statements_in(used.function.body))
      align_arrays(change, used.file, statement, own.is_cuda());
  }
  return {change};
}

// OpenCL's driver keeps address 0 free, which puts the first array at offset 4.
bool is_unmerged_shared_load(const PlacedInstruction& instruction, Language language) {
  return language == Language::opencl &&
         instruction.group == ptx::Class{ptx::Category::load, ptx::Space::shared} &&
         ptx::vector_length(instruction.opcode) == 1;
}

}  // namespace

Kind alignment() { return {"alignment", "alignment", propose_alignment, is_unmerged_shared_load}; }

}  // namespace twinkern::experiments
