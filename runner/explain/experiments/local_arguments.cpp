#include <fmt/core.h>

#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

/// The argument stays, under another name, so that the host need not change.
void declare_arrays(Change& change, const UsedFunction& kernel) {
  const source::File& file = kernel.file;
  std::size_t next = 0;
  for (const source::Range parameter : kernel.function.parameters) {
    const std::size_t star = file.find(parameter, {"*"});
    if (!file.has(parameter, {"__local", "local"}) || next == kernel.use->local_bytes.size())
      continue;
    const std::uint64_t bytes = kernel.use->local_bytes[next++];
    const std::size_t name = parameter.end - 1;
    if (star == parameter.end || file.at(name).kind != source::TokenKind::name || bytes == 0)
      continue;
    Strings type;
    for (std::size_t i = parameter.first; i < star; ++i) {
      if (!file.at(i).is({"__local", "local", "const"})) type.push_back(file.at(i).text);
    }
    const std::string array = fmt::format(
        "\n  __local {0} {1}[{2} / sizeof({0})] __attribute__((aligned(16))); /* the size that was "
        "tried */",
        join(type, " "), file.at(name).text, bytes);
    add_at(change, file, name,
           {after(file, name, "_unused"), after(file, kernel.function.body.first - 1, array)},
           file.at(name).text);
  }
}

Changes propose_local_arrays(const SideCode& own, const SideCode& /*other*/) {
  if (own.is_cuda()) return {};
  Change change{"arrays", "a __local argument hides the place and alignment of {}.",
                "Declare an aligned array in the kernel, of the largest size needed."};
  for (const UsedFunction& kernel : own.kernels()) declare_arrays(change, kernel);
  return {change};
}

bool is_opencl_shared_access(const PlacedInstruction& instruction, Language language) {
  return language == Language::opencl && instruction.group.space == ptx::Space::shared;
}

}  // namespace

Kind local_arguments() {
  return {"local-arguments", "__local arguments", propose_local_arrays, is_opencl_shared_access};
}

}  // namespace twinkern::experiments
