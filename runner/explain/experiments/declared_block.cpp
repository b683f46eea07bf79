#include <fmt/core.h>

#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

Changes propose_declared_blocks(const SideCode& own, const SideCode& /*other*/) {
  Change declared{"declared", "the compiler does not know the block that {} runs in.", ""};
  Change dropped{"dropped", "the block that {} declares leads to slower code.",
                 "Drop the attribute."};
  for (const UsedFunction& kernel : own.kernels()) {
    const source::File& file = kernel.file;
    const source::Range head = kernel.function.head;
    const Dim3& block = kernel.use->block;
    if (block == own_blocks) continue;
    const std::string fresh = own.is_cuda()
                                  ? fmt::format("__launch_bounds__({})", kernel.use->threads)
                                  : fmt::format("__attribute__((reqd_work_group_size({}, {}, {})))",
                                                block[0], block[1], block[2]);
    const std::size_t old = file.find(head, {"__launch_bounds__", "reqd_work_group_size"});
    if (old == head.end) {
      const std::size_t place = own.is_cuda() ? head.end : file.find(head, {"void"});
      add_at(declared, file, head.end, {before(file, place, fresh + ' ')}, kernel.function.name);
    } else {
      const source::Range whole{old, file.at(old + 1).partner + 1};
      add_at(dropped, file, old, {replacing(file, whole, "")}, kernel.function.name);
      if (!own.is_cuda() || file.has(whole, {","})) continue;
      add_at(declared, file, old, {replacing(file, whole, fresh)}, kernel.function.name);
    }
    const bool is_first = declared.advice.empty() || declared.advice == "Declare " + fresh + '.';
    declared.advice = "Declare " + (is_first ? fresh : "each kernel's block") + '.';
  }
  return {declared, dropped};
}

}  // namespace

Kind declared_block() { return {"declared-block", "declared block", propose_declared_blocks}; }

}  // namespace twinkern::experiments
