#include "runner/explain/investigation.hpp"

#include "runner/execute/run_environment.hpp"
#include "runner/explain/conclusion.hpp"
#include "runner/explain/remedies.hpp"
#include "runner/explain/version_runner.hpp"
#include "runner/source/unified_diff.hpp"

namespace twinkern {
namespace {

/// The experiments end by then, so that their last timing ends within the minute. They have the
/// least time all the same, and more for a slow iteration.
constexpr double usual_end_of_experiments_s = 46;
constexpr double least_experiment_time_s = 15;
constexpr double iterations_in_experiment_time = 1500;
constexpr double longest_experiment_time_s = 600;
/// The bar starts with this many steps, and then expects a few builds for each proposal.
constexpr std::size_t usual_steps = 24;
constexpr std::size_t steps_of_proposal = 2;

class Investigation {
 public:
  Investigation(Explanation& explanation, const JobResources& resources)
      : explanation_(explanation), resources_(resources) {
    resources.environment.worker().waiting = [this] { resources_.observer.working(progress_); };
  }
  Investigation(const Investigation&) = delete;
  Investigation& operator=(const Investigation&) = delete;
  ~Investigation() {
    resources_.environment.worker().waiting = [] {};
  }

  void run(const std::vector<CaseSpec>& specs, Results& results,
           const std::optional<MeasuredGap>& gap, const ExperimentTime& time) {
    const std::vector<ProfiledCase> sides = profile_cases(specs, results, resources_, activity_);
    for (const ProfiledCase& side : sides)
      std::ranges::find(results.cases, side.original.spec.id, &CaseResult::id)->profile =
          side.profile;
    const experiments::SideCode a(sides.at(0));
    const experiments::SideCode b(sides.at(1));
    if (!gap) {
      explanation_.suspects = find_suspects(a, b);
      return;
    }
    Explanation before = explanation_;
    try {
      try_experiments(gap->is_a_slower ? a : b, gap->is_a_slower ? b : a, *gap, time);
      explanation_.explained = explained_share(explanation_, *gap);
    } catch (const std::runtime_error& error) {
      explanation_ = std::move(before);
      explanation_.given_up = split(error.what(), '\n').at(0);
    }
  }

 private:
  void try_experiments(const experiments::SideCode& slower, const experiments::SideCode& faster,
                       const MeasuredGap& gap, const ExperimentTime& time) {
    const CaseRun& original = slower.profiled().original;
    const double by_iteration_s =
        iterations_in_experiment_time * original.result.time.value_or(Timing()).median_s;
    const double left_s = usual_end_of_experiments_s - time.spent_before_s - watch_.elapsed_s();
    const double usual_s = std::clamp(std::max(left_s, by_iteration_s), least_experiment_time_s,
                                      longest_experiment_time_s);
    VersionRunner versions(slower.profiled(), faster.profiled(), resources_.environment.worker(),
                           activity_, time.limit_s.value_or(usual_s), gap.runtime_share == 0);
    const Proposals proposals = [&](Side side) {
      if (side == Side::faster) return proposals_for(faster, slower);
      std::vector<KindChange> all = proposals_for(slower, faster);
      progress_.total = progress_.done + steps_of_proposal * (all.size() + 1);
      return all;
    };
    const source::Edits edits =
        measure_remedies(search_remedies(versions, proposals, gap.size.median), versions,
                         original.spec.contender, gap.size, explanation_);
    explanation_.patch = source::unified_diff(slower.profiled().sources, edits);
  }

  Explanation& explanation_;
  const JobResources& resources_;
  Stopwatch watch_;
  Progress progress_{.total = usual_steps, .unit = "steps"};
  Activity activity_ = [this](const std::string& text) {
    progress_.activity = text;
    progress_.total = std::max(progress_.total, ++progress_.done + 1);
    resources_.observer.working(progress_);
  };
};

}  // namespace

void investigate(Explanation& explanation, const std::vector<CaseSpec>& sides, Results& results,
                 const JobResources& resources, const ExperimentTime& time) {
  for (const CaseSpec& side : sides) {
    if (find_case(results, side.id).status != Status::ok || side.ranks > 1) return;
  }
  const std::optional<MeasuredGap> gap = measured_gap(explanation);
  if (explanation.main_split() && (!gap || gap->size.median < least_traced_gap)) return;
  Investigation(explanation, resources).run(sides, results, gap, time);
}

}  // namespace twinkern
