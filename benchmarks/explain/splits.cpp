#include "benchmarks/explain/splits.hpp"

#include "benchmarks/program.hpp"
#include "core/analysis/gap_decomposition.hpp"

namespace twinkern {
namespace {

std::string figure(const std::optional<Difference>& part, const GapDecomposition& decomposition) {
  return part ? with_interval(*part, decomposition) : "none";
}

std::string describe(const GapDecomposition& decomposition) {
  return fmt::format(
      "{}: gap {}, code {}, assembler {}, runtime {}, launch {}, remainder {}; cause {}",
      name_of(decomposition.timer), figure(decomposition.gap, decomposition),
      figure(decomposition.code, decomposition), figure(decomposition.assembler, decomposition),
      figure(decomposition.runtime, decomposition), figure(decomposition.launch, decomposition),
      figure(decomposition.remainder, decomposition), name_of(decomposition.cause));
}

std::vector<GapDecomposition> decompositions_of(const Explanation& explanation) {
  if (!explanation.device || !explanation.wall)
    throw InputError(explanation.missing.value_or("there is no split"));
  return {*explanation.device, *explanation.wall};
}

struct Planted {
  std::string name;
  std::string variable;
  std::string variant;
  Cause on_device;
  Cause by_wall;
  bool cuda_is_slower;
};

}  // namespace

void score_splits(Scorecard& card, const Path& folder) {
  // At this size the APIs are level by both clocks, so that nothing but the planted cause is there.
  for (const Planted& planted :
       {Planted{"cuda-arithmetic", "PLANTED=", "slow-cuda", Cause::code, Cause::code, true},
        Planted{"opencl-arithmetic", "PLANTED=", "slow-opencl", Cause::code, Cause::code, false},
        Planted{"opencl-host-delay", "PLANTED_HOST_DELAY_US=100", "right", Cause::none,
                Cause::launch, false},
        Planted{"opencl-device-delay", "PLANTED_DEVICE_DELAY=1", "right", Cause::runtime,
                Cause::runtime, false}}) {
    const Results results =
        run_for_results({planted.variable, "twinkern_planted", "explain", "planted", "--size",
                         "4098", "--variant", planted.variant, "--split-only"},
                        folder / planted.name);
    for (const GapDecomposition& decomposition : decompositions_of(results.explanations.at(0))) {
      const Cause cause = decomposition.timer == Timer::wall ? planted.by_wall : planted.on_device;
      card.add(
          planted.name + ", " + describe(decomposition), name_of(cause),
          decomposition.cause == cause &&
              (cause == Cause::none || (decomposition.gap.mean_s > 0) == planted.cuda_is_slower));
    }
  }
  const Results results = run_for_results(
      {"twinkern", "explain", "fdtd", "--variant", "matched", "--size", "18,8194", "--split-only"},
      folder / "fdtd");
  for (const Explanation& explanation : results.explanations) {
    for (const GapDecomposition& decomposition : decompositions_of(explanation))
      card.add(explanation.a + ", " + describe(decomposition), "accounted for",
               decomposition.accounted);
  }
}

}  // namespace twinkern
