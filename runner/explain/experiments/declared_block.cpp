#include <fmt/core.h>

#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

std::string block_attribute(const KernelUse& use, bool is_cuda) {
  if (is_cuda) return fmt::format("__launch_bounds__({})", use.threads);
  return fmt::format("__attribute__((reqd_work_group_size({}, {}, {})))", use.block[0],
                     use.block[1], use.block[2]);
}

void advise_attribute(Change& change, const std::string& attribute) {
  const std::string advice = "Declare " + attribute + '.';
  change.advice =
      change.advice.empty() || change.advice == advice ? advice : "Declare each kernel's block.";
}

Changes propose_declared_blocks(const SideCode& own, const SideCode& /*other*/) {
  Change corrected{"corrected",
                   "{} declares a larger block than it runs in, which limits its registers.", ""};
  Change declared{"declared", "the compiler does not know the block that {} runs in.", ""};
  Change dropped{"dropped", "the compiler makes slower code of {} for the block that it declares.",
                 "Drop the attribute."};
  for (const UsedFunction& kernel : own.kernels()) {
    const source::File& file = kernel.file;
    const source::Range head = kernel.function.head;
    const std::string& name = kernel.function.name;
    if (kernel.use->block == own_blocks) continue;
    const std::string fresh = block_attribute(*kernel.use, own.is_cuda());
    const std::size_t old = file.find(head, {"__launch_bounds__", "reqd_work_group_size"});
    if (old == head.end) {
      const std::size_t place = own.is_cuda() ? head.end : file.find(head, {"void"});
      add_at(declared, file, head.end, {before(file, place, fresh + ' ')}, name);
      advise_attribute(declared, fresh);
      continue;
    }
    const source::Range whole{old, file.at(old + 1).partner + 1};
    add_at(dropped, file, old, {replacing(file, whole, "")}, name);
    if (!own.is_cuda() || file.has(whole, {","})) continue;
    add_at(corrected, file, old, {replacing(file, whole, fresh)}, name);
    advise_attribute(corrected, fresh);
  }
  return {corrected, declared, dropped};
}

}  // namespace

Kind declared_block() { return {"declared-block", "declared block", propose_declared_blocks}; }

}  // namespace twinkern::experiments
