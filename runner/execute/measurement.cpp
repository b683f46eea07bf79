#include "runner/execute/measurement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "core/analysis/comparison.hpp"
#include "core/timing/placements.hpp"
#include "core/util/random.hpp"
#include "runner/execute/timing_group.hpp"

namespace twinkern {
namespace {

constexpr std::size_t wall_samples = 3;
/// `explain` takes differences of differences, so it needs ten rounds for each of its ten repeats.
constexpr std::size_t explained_rounds = 100;
constexpr double clock_period_s = 0.05;
/// A slower case gets one placement, since ten rounds in each of ten would take many budgets.
constexpr double longest_placed_iteration_s = 10e-3;

struct CaseEnded : std::exception {};

/// A Tally holds what has been measured of one case. `samples_s` and `walls_s` have a list for each
/// placement.
struct Tally {
  std::vector<std::vector<double>> samples_s;
  std::vector<std::vector<double>> walls_s;
  std::vector<double> resolutions_s;  ///< Only samples by the case's own timer add to this.
  std::uint64_t batch = 1;
  std::uint64_t discarded = 0;
  std::optional<std::uint64_t> clock_low_mhz;
  std::optional<std::uint64_t> clock_high_mhz;
};

class Measurement {
 public:
  Measurement(SampleSource& source, const CaseRuns& case_runs)
      : source_(source), case_runs_(case_runs), tallies_(case_runs.size()) {}

  void run(const std::function<void(CaseRun&)>& prepare_again) {
    warm_up();
    const std::size_t placements = needs_placements() ? max_placements : 1;
    for (std::size_t placement = 0; placement < placements; ++placement) {
      if (placement > 0) {
        bool placed = false;
        step(0, [&] { placed = source_.next_placement(); });
        if (!placed) break;
        for (std::size_t i = 0; i < case_runs_.size(); ++i) {
          step(i, [&] { prepare_again(*case_runs_[i]); });
        }
        warm_up();
      }
      sample_placement(placement, 1 / static_cast<double>(placements));
    }
    std::random_device entropy;
    const std::string timing_group = fmt::format("{:08x}{:08x}", entropy(), entropy());
    for (std::size_t i = 0; i < case_runs_.size(); ++i)
      case_runs_[i]->result.time = summarise(i, timing_group);
  }

 private:
  void step(std::size_t i, const std::function<void()>& work) {
    if (attempt(*case_runs_[i], work) != Outcome::done || !case_runs_[i]->live()) throw CaseEnded();
  }

  void warm_up() {
    for (std::size_t i = 0; i < case_runs_.size(); ++i) {
      step(i, [&] { tallies_[i].batch = source_.warm_up(case_runs_[i]->spec); });
    }
    // Twins take equal batches, so that whatever a sample costs once weighs the same on both.
    // The cases are passed over twice, so that a batch also reaches the twins of a twin.
    for (std::size_t turn = 0; turn < 2 * case_runs_.size(); ++turn) {
      const std::size_t a = turn % case_runs_.size();
      for (std::size_t b = 0; b < case_runs_.size(); ++b) {
        if (tallies_[b].batch < tallies_[a].batch &&
            are_twins(case_runs_[a]->result, case_runs_[b]->result))
          tallies_[a].batch = tallies_[b].batch;
      }
    }
  }

  double sample_s(std::size_t i, Timer timer) {
    Sample sample;
    step(i, [&] { sample = source_.sample(case_runs_[i]->spec, timer, tallies_[i].batch); });
    tallies_[i].discarded += sample.discarded;
    if (timer == case_runs_[i]->timer) tallies_[i].resolutions_s.push_back(sample.resolution_s);
    return sample.iteration_s;
  }

  bool needs_placements() {
    for (std::size_t i = 0; i < case_runs_.size(); ++i) {
      if (case_runs_[i]->spec.ranks > 1 ||
          !placement_matters(case_runs_[i]->device, case_runs_[i]->plan.buffer_bytes()) ||
          sample_s(i, Timer::wall) > longest_placed_iteration_s) {
        return false;
      }
    }
    return true;
  }

  std::vector<std::vector<double>> take_rounds(std::size_t placement, double share_of_budget,
                                               bool wall) {
    std::vector<const CaseResult*> results;
    for (const CaseRun* case_run : case_runs_) results.push_back(&case_run->result);
    const CaseSpec& first = case_runs_[0]->spec;
    const double start_s = source_.now_s();
    return sample_in_rounds(
        {.cases = case_runs_.size(),
         .pairs = comparison_pairs(results),
         .seed = random_bits(first.setup.seed, std::hash<std::string>()(first.group) + placement),
         .sample_s =
             [&](std::size_t i) { return sample_s(i, wall ? Timer::wall : case_runs_[i]->timer); },
         .after_round = [&](std::size_t done) { read_clocks(done); },
         .out_of_time = [&] { return out_of_time((source_.now_s() - start_s) / share_of_budget); },
         .wanted_rounds =
             first.explained ? static_cast<std::size_t>(explained_rounds * share_of_budget) : 0});
  }

  void sample_placement(std::size_t placement, double share_of_budget) {
    auto samples = take_rounds(placement, share_of_budget, false);
    std::vector<std::vector<double>> walls;
    if (case_runs_[0]->spec.explained && case_runs_[0]->timer != Timer::wall)
      walls = take_rounds(placement, share_of_budget, true);
    for (std::size_t i = 0; i < case_runs_.size(); ++i) {
      tallies_[i].samples_s.push_back(std::move(samples[i]));
      if (case_runs_[i]->timer == Timer::wall) continue;
      if (!walls.empty()) {
        tallies_[i].walls_s.push_back(std::move(walls[i]));
        continue;
      }
      for (double& wall_s : tallies_[i].walls_s.emplace_back(wall_samples))
        wall_s = sample_s(i, Timer::wall);
    }
  }

  void read_clocks(std::size_t rounds_done) {
    if (rounds_done > min_rounds && source_.now_s() - clocks_read_s_ < clock_period_s) return;
    clocks_read_s_ = source_.now_s();
    std::map<std::string, std::optional<std::uint64_t>> by_card;
    for (std::size_t i = 0; i < case_runs_.size(); ++i) {
      const DeviceInfo& device = case_runs_[i]->device;
      if (device.kind != DeviceKind::gpu) continue;
      if (!by_card.contains(device.uuid))
        step(i, [&] { by_card[device.uuid] = source_.clock_mhz(device); });
      if (const auto mhz = by_card[device.uuid]) {
        tallies_[i].clock_low_mhz = std::min(tallies_[i].clock_low_mhz.value_or(*mhz), *mhz);
        tallies_[i].clock_high_mhz = std::max(tallies_[i].clock_high_mhz.value_or(*mhz), *mhz);
      }
    }
  }

  [[nodiscard]] bool out_of_time(double elapsed_s) const {
    double budget_s = 0;
    for (const CaseRun* case_run : case_runs_) {
      // Rounds that are not needed must not run a case into its timeout.
      if (source_.spent_s(case_run->spec) > case_run->spec.timeout_s / 2) return true;
      budget_s += case_run->spec.budget_s;
    }
    return elapsed_s > budget_s;
  }

  [[nodiscard]] Timing summarise(std::size_t i, const std::string& timing_group) const {
    const Tally& tally = tallies_[i];
    Timing time = combine_placements(tally.samples_s, resolution_of(tally.resolutions_s));
    time.wall_s = time.median_s;
    if (!tally.walls_s.empty()) {
      Timing wall = combine_placements(tally.walls_s);
      time.wall_s = wall.median_s;
      if (wall.samples_s.size() >= min_rounds) {
        time.wall_samples_s = std::move(wall.samples_s);
        time.wall_placements_s = std::move(wall.placements_s);
      }
    }
    time.timer = case_runs_[i]->timer;
    time.iteration = case_runs_[i]->iteration;
    time.batch = tally.batch;
    time.discarded = tally.discarded;
    time.timing_group = timing_group;
    time.clock_low_mhz = tally.clock_low_mhz;
    time.clock_high_mhz = tally.clock_high_mhz;
    return time;
  }

  SampleSource& source_;
  const CaseRuns& case_runs_;
  std::vector<Tally> tallies_;
  double clocks_read_s_ = 0;
};

}  // namespace

bool measure_together(SampleSource& source, const CaseRuns& case_runs,
                      const std::function<void(CaseRun&)>& prepare_again) {
  try {
    Measurement(source, case_runs).run(prepare_again);
    return true;
  } catch (const CaseEnded&) {
    return false;
  }
}

}  // namespace twinkern
