#include <fmt/core.h>

#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

constexpr std::uint64_t registers_of_multiprocessor = 65536;

std::uint64_t most_registers(const SideCode& code) {
  std::uint64_t most = 0;
  for (const KernelRecord& kernel : code.profiled().original.result.kernels)
    most = std::max(most, kernel.resources.value_or(ResourceRecord()).registers);
  return most;
}

Site hungriest_kernels(const SideCode& own) {
  Site site{{}};
  for (const UsedFunction& kernel : own.kernels()) {
    if (kernel.kernel->resources.value_or(ResourceRecord()).registers == most_registers(own))
      site.places.push_back({kernel.file.path, kernel.file.at(kernel.function.head.end).line});
  }
  return site;
}

Change without_limit_option(const SideCode& own) {
  const std::string name = own.is_cuda() ? "maxrregcount" : "cl-nv-maxrregcount";
  const std::string option = own.option_like(name);
  Change change{"free", option + " leaves the kernel too few registers.", "Drop that option."};
  // A built-in kernel's own limit is no option of the user's, so a higher one takes its place.
  change.alteration = {.added_options = {'-' + name + "=255"},
                       .dropped_options = {'-' + name, "--" + name}};
  if (own.profiled().original.plan.program.opencl_registers == 0 || own.is_cuda())
    change.alteration.added_options.clear();
  if (!option.empty()) change.sites.push_back(hungriest_kernels(own));
  return change;
}

Change without_least_blocks(const SideCode& own) {
  Change change{"free", "the blocks that __launch_bounds__ asks for leave {} too few registers.",
                "Drop its second argument."};
  for (const UsedFunction& kernel : own.kernels()) {
    const source::File& file = kernel.file;
    const std::size_t bounds = file.find(kernel.function.head, {"__launch_bounds__"});
    if (bounds == kernel.function.head.end) continue;
    const std::size_t close = file.at(bounds + 1).partner;
    if (const auto arguments = file.list_in({bounds + 2, close}); arguments.size() > 1)
      add_at(change, file, bounds, {replacing(file, {arguments[0].end, close}, "")},
             kernel.function.name);
  }
  return change;
}

/// Registers are given out in eights, so a smaller difference leaves the occupancy as it is.
Change with_others_limit(const SideCode& own, const SideCode& other) {
  const std::uint64_t limit = (most_registers(other) + 7) / 8 * 8;
  const std::string cause =
      fmt::format("with {} registers against {}, fewer warps fit on a multiprocessor.",
                  most_registers(own), most_registers(other));
  if (limit == 0 || most_registers(own) <= limit) return {};
  if (!own.is_cuda()) {
    Change change =
        option_change(own, any_instruction, cause, fmt::format("-cl-nv-maxrregcount={}", limit));
    change.sites = {hungriest_kernels(own)};
    return change;
  }
  // CUDA ignores its option for a kernel that has launch bounds.
  Change change{"limit", cause, "Ask for more blocks with __launch_bounds__."};
  for (const UsedFunction& kernel : own.kernels()) {
    const source::File& file = kernel.file;
    const std::uint64_t threads = kernel.use->threads;
    if (kernel.kernel->resources.value_or(ResourceRecord()).registers <= limit ||
        kernel.use->block == own_blocks)
      continue;
    const std::uint64_t blocks = std::clamp<std::uint64_t>(
        registers_of_multiprocessor / (limit * ((threads + 31) / 32 * 32)), 1, 32);
    const std::string fresh = fmt::format("__launch_bounds__({}, {})", threads, blocks);
    const source::Range head = kernel.function.head;
    const std::size_t bounds = file.find(head, {"__launch_bounds__"});
    add_at(
        change, file, bounds,
        {bounds == head.end ? before(file, bounds, fresh + ' ')
                            : replacing(file, {bounds, file.at(bounds + 1).partner + 1}, fresh)});
    change.advice = "Declare " + fresh + '.';
  }
  return change;
}

Changes propose_register_limits(const SideCode& own, const SideCode& other) {
  if (gpu_architecture(own.profiled().original.device) == 0) return {};
  return {without_limit_option(own), without_least_blocks(own), with_others_limit(own, other)};
}

}  // namespace

Kind registers() { return {"registers", "register limits", propose_register_limits}; }

}  // namespace twinkern::experiments
