#include "runner/ptx/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/workload/option_values.hpp"
#include "runner/ptx/assembly.hpp"
#include "runner/ptx/files.hpp"
#include "runner/ptx/module_choice.hpp"

namespace twinkern {
namespace {

[[noreturn]] void refuse_unpaired(const std::vector<PtxInput>& inputs, const PtxRequest& request) {
  if (inputs.size() == 1) {
    throw InputError("ptx diff needs two modules, and " + request.operands[0] +
                     " gives one; name two files, or a workload with two contenders");
  }
  Strings names;
  for (const PtxInput& input : inputs) names.push_back(input.listing.path);
  throw InputError("these modules make no pairs; choose with --module, or a workload's axes:\n  " +
                   join(names, "\n  "));
}

}  // namespace

std::vector<ptx::Listing> listings_to_count(const PtxRequest& request, const Catalogue& catalogue) {
  if (request.has("no-ptxas"))
    request.refuse({"sass", "shared-bytes", "ptxas-options"},
                   "needs ptxas, and --no-ptxas is given");
  const std::string shared = request.value("shared-bytes");
  const std::vector<std::int64_t> shared_bytes = with_origin("--shared-bytes", [&] {
    return parse_integers({shared.empty() ? "0" : shared}, 0, std::int64_t{1} << 30U);
  });
  if (shared_bytes.size() != 1) throw InputError("--shared-bytes: takes one value");
  std::vector<PtxInput> inputs = load_ptx(request, catalogue);
  keep_chosen(inputs, request.selection());
  std::vector<ptx::Listing> listings;
  for (PtxInput& input : inputs) {
    input.listing.launch.dynamic_shared_bytes = shared_bytes[0];
    try {
      if (!request.has("no-ptxas")) assemble({&input, 1}, request);
    } catch (const std::runtime_error& error) {
      if (request.has("sass") || request.has("ptxas-options") ||
          (input.names_cubin() && !input.language))
        throw;
      input.listing.no_assembly_reason = error.what();
    }
    listings.push_back(std::move(input.listing));
  }
  return listings;
}

PtxDiffs diff_ptx(const PtxRequest& request, const Catalogue& catalogue) {
  if (!request.has("sass")) request.refuse({"ptxas-options"}, "is for --sass");
  PtxDiffs result{load_ptx(request, catalogue)};
  std::vector<PtxInput>& inputs = result.inputs;
  if (!request.has("sass") && std::ranges::none_of(inputs, [](const PtxInput& input) {
        return input.language.has_value();
      }))
    request.refuse({"arch"}, "is for --sass, a workload, or a .cu or .cl file");
  if (!arrange_in_pairs(inputs)) refuse_unpaired(inputs, request);
  keep_chosen(inputs, request.selection(), 2);
  for (PtxInput& input : inputs)
    find_sources(input.listing, Path(input.listing.path).parent_path());
  for (std::size_t i = 0; i < inputs.size(); i += 2) {
    if (request.has("sass")) assemble(std::span(inputs).subspan(i, 2), request);
    // A pair file's sources may hold kernels that it does not launch.
    ptx::Selection selection = request.selection();
    if (selection.patterns.empty() && !inputs[i].listing.launched.empty()) {
      for (const PtxInput& input : std::span(inputs).subspan(i, 2))
        std::ranges::copy(input.listing.launched, std::back_inserter(selection.patterns));
    }
    result.diffs.emplace_back(inputs[i].listing, inputs[i + 1].listing,
                              side_names(inputs[i], inputs[i + 1]), selection);
  }
  return result;
}

}  // namespace twinkern
