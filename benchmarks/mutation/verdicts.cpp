#include "benchmarks/mutation/verdicts.hpp"

#include "benchmarks/mutation/median_rule.hpp"

namespace twinkern::mutation {
namespace {

Effect effect_without_outputs(Ending ending) {
  if (ending == Ending::fault) return Effect::fault;
  return ending == Ending::not_compiled ? Effect::not_compiled : Effect::unknown;
}

}  // namespace

RightVerdict judge_right(const Pair& pair, const std::string& precision, const Run& run) {
  return {pair.name, precision, run.status, run.reason, !passes_median_rule(pair, run)};
}

MutantVerdict judge_mutant(const Program& program, const Pair& pair, const RightRuns& right,
                           const Mistake& mistake) {
  const Run f32 = program.run_mutant_in_f32(pair, mistake);
  MutantVerdict verdict{.pair = pair.name,
                        .kind = mistake.kind,
                        .description = describe(pair, mistake),
                        .status = f32.status,
                        .reason = f32.reason,
                        .fails_old_rule = !passes_median_rule(pair, f32)};
  SideRun side = f32.sides.at(mistake.side);
  if (!f32.has_both_outputs()) {
    verdict.effect = effect_without_outputs(side.ending);
    return verdict;
  }
  // Where no bit differs in f32, there is nothing that any rule could catch.
  if (side.outputs == right.f32.sides.at(mistake.side).outputs) {
    verdict.effect = Effect::within_rounding;
    return verdict;
  }
  if (pair.follows_precision)
    side = program.run_mutant_in_f64(pair, mistake).sides.at(mistake.side);
  if (side.ending != Ending::saved) {
    verdict.effect = effect_without_outputs(side.ending);
    return verdict;
  }
  verdict.change = measure_change(pair, right, mistake.side, side.outputs);
  verdict.effect = verdict.change.beyond_rounding > 0 ? Effect::changed : Effect::within_rounding;
  return verdict;
}

}  // namespace twinkern::mutation
