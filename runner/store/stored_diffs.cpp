#include "runner/store/stored_diffs.hpp"

#include <set>

#include "core/analysis/against.hpp"
#include "core/analysis/comparison.hpp"
#include "ptx_tools/sass/sass.hpp"
#include "runner/ptx/files.hpp"

namespace twinkern {
namespace {

/// A diff refers to its listings, so none is made until all the inputs are in place.
void diff_in_pairs(PtxDiffs& diffs, const ptx::Both<std::string>& titles) {
  for (std::size_t i = 0; i < diffs.inputs.size(); i += 2)
    diffs.diffs.emplace_back(diffs.inputs[i].listing, diffs.inputs[i + 1].listing, titles);
}

}  // namespace

std::optional<ptx::Listing> stored_listing(const CaseResult& result, const Path& folder) {
  if (result.kernels.empty()) return std::nullopt;
  const KernelRecord& first = result.kernels[0];
  if (!first.ptx || !first.target) return std::nullopt;
  ptx::Listing listing = parse_listing(result.supplied ? result.supplied->path : result.id,
                                       read_file(folder / *first.ptx));
  listing.producer = first.producer.value_or("");
  for (const KernelRecord& kernel : result.kernels) listing.launched.push_back(kernel.name);
  if (!first.sass) return listing;
  ptx::Assembly& assembly =
      listing.assembly.emplace(ptx::Assembly{first.sass->assembler, first.sass->architecture});
  assembly.set_sass(ptx::read_sass(read_file(folder / first.sass->path), listing.module.files));
  return listing;
}

PtxDiffs diff_regressions(const Results& results, const Path& folder) {
  constexpr std::size_t most_diffs = 3;
  PtxDiffs diffs;
  if (!results.against) return diffs;
  // The sizes of one kernel mostly change alike, so one diff serves.
  std::set<std::string> shown;
  for (const KernelChange& change : results.against->changes) {
    if (!change.regression || shown.size() == most_diffs) continue;
    const CaseResult& now = find_case(results, change.id);
    const CaseResult* earlier = earlier_case_of(*results.against, change);
    const std::string kind = now.variant + '/' + now.contender;
    if (earlier == nullptr || shown.contains(kind) ||
        std::ranges::equal(earlier->kernels, now.kernels, {}, &KernelRecord::opcodes,
                           &KernelRecord::opcodes))
      continue;
    auto before = stored_listing(*earlier, folder);
    auto after = stored_listing(now, folder);
    if (!before || !after) continue;
    shown.insert(kind);
    after->assembly.reset();
    diffs.inputs.push_back({std::move(*before)});
    diffs.inputs.push_back({std::move(*after)});
  }
  diff_in_pairs(diffs, {"earlier", "now"});
  return diffs;
}

PtxDiffs diff_edits(const Results& results, const Path& folder) {
  PtxDiffs diffs;
  // A file is shown once, though it may have run in several runtimes or with several timers.
  std::set<std::string> shown;
  for (const CaseResult& edited : results.cases) {
    if (!edited.supplied) continue;
    const auto original = std::ranges::find_if(
        results.cases, [&](const CaseResult& each) { return is_edit_of(edited, each); });
    if (original == results.cases.end()) continue;
    auto before = stored_listing(*original, folder);
    auto after = stored_listing(edited, folder);
    if (!before || !after || !shown.insert(edited.supplied->path).second) continue;
    diffs.inputs.push_back({std::move(*before)});
    diffs.inputs.push_back({std::move(*after)});
  }
  diff_in_pairs(diffs, {"original", "edited"});
  return diffs;
}

}  // namespace twinkern
