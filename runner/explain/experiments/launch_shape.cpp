#include <fmt/core.h>

#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

/// Gives the block of the first kernel that the case launches.
Dim3 first_block(const SideCode& code) {
  const CaseRun& original = code.profiled().original;
  if (!original.compiled_case || original.result.kernels.empty()) return own_blocks;
  const KernelUses& uses = original.compiled_case->kernels;
  const auto use = uses.find(original.result.kernels[0].name);
  return use == uses.end() ? own_blocks : use->second.block;
}

Changes propose_others_block(const SideCode& own, const SideCode& other) {
  const Dim3 block = first_block(other);
  if (block == own_blocks || block == first_block(own)) return {};
  Site site{{}};
  for (const std::string& origin : own.profiled().original.plan.block_origins) {
    const std::size_t colon = origin.rfind(':', origin.rfind(": ") - 1);
    if (colon == std::string::npos) continue;
    site.places.push_back(
        {origin.substr(0, colon), std::strtoull(&origin[colon + 1], nullptr, 10)});
  }
  if (site.places.empty()) return {};
  const std::string own_block = first_block(own) == own_blocks
                                    ? "that the runtime chooses"
                                    : "of " + format_dim(first_block(own));
  return {{.variant = "block",
           .cause = fmt::format("it runs in blocks {}, and the other side in {}.", own_block,
                                format_dim(block)),
           .advice = "Launch blocks of " + format_dim(block) +
                     (site.places.size() > 1 ? " at all these lines." : "."),
           .sites = {site},
           .block = block}};
}

}  // namespace

Kind launch_shape() { return {"launch-shape", "launch shape", propose_others_block}; }

}  // namespace twinkern::experiments
