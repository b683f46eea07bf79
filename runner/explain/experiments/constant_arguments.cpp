#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

Changes propose_global_arguments(const SideCode& own, const SideCode& /*other*/) {
  if (own.is_cuda()) return {};
  Change change{"global", "a warp reads different addresses of __constant {} one after another.",
                "Make it __global const."};
  for (const UsedFunction& used : own.functions()) {
    const source::File& file = used.file;
    for (const source::Range parameter : used.function.parameters) {
      const std::size_t space = file.find(parameter, {"__constant", "constant"});
      if (space == parameter.end) continue;
      const char* global = file.has(parameter, {"const"}) ? "__global" : "__global const";
      add_at(change, file, space, {replacing(file, {space, space + 1}, global)},
             file.at(parameter.end - 1).text);
    }
  }
  return {change};
}

bool is_constant_load(const PlacedInstruction& instruction, Language /*language*/) {
  return instruction.group == ptx::Class{ptx::Category::load, ptx::Space::constant};
}

}  // namespace

Kind constant_arguments() {
  return {"constant-arguments", "__constant arguments", propose_global_arguments, is_constant_load};
}

}  // namespace twinkern::experiments
