#include "runner/execute/measurement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "core/analysis/comparison.hpp"
#include "core/system/host.hpp"
#include "core/timing/placements.hpp"
#include "core/util/random.hpp"
#include "runner/execute/timing_group.hpp"

namespace twinkern {
namespace {

constexpr std::size_t wall_samples = 3;
/// An explanation takes differences of differences, and ten rounds for each of its repeats.
constexpr std::size_t explained_rounds = 100;
constexpr double clock_period_s = 0.05;
/// Beyond this, ten rounds in each of ten placements would take many budgets.
constexpr double longest_placed_iteration_s = 10e-3;

struct TrialEnded : std::exception {};

/// What has been measured of one trial so far.
struct Tally {
  std::vector<std::vector<double>> samples_s;  ///< by placement
  std::vector<std::vector<double>> walls_s;    ///< likewise
  std::vector<double> resolutions_s;           ///< of each sample by the trial's own timer
  std::uint64_t batch = 1;
  std::uint64_t discarded = 0;
  std::optional<std::uint64_t> clock_low_mhz;
  std::optional<std::uint64_t> clock_high_mhz;
};

class Measurement {
 public:
  Measurement(Lab& lab, const Trials& trials)
      : lab_(lab), trials_(trials), tallies_(trials.size()) {}

  void run(const std::function<void(Trial&)>& prepare_again) {
    warm_up();
    const std::size_t placements = needs_placements() ? max_placements : 1;
    for (std::size_t placement = 0; placement < placements; ++placement) {
      if (placement > 0) {
        bool placed = false;
        step(0, [&] { placed = lab_.next_placement(); });
        if (!placed) break;
        for (std::size_t i = 0; i < trials_.size(); ++i) {
          step(i, [&] { prepare_again(*trials_[i]); });
        }
        warm_up();
      }
      sample_placement(placement, 1 / static_cast<double>(placements));
    }
    std::random_device entropy;
    const std::string sitting = fmt::format("{:08x}{:08x}", entropy(), entropy());
    for (std::size_t i = 0; i < trials_.size(); ++i)
      trials_[i]->result.time = summarise(i, sitting);
  }

 private:
  void step(std::size_t i, const std::function<void()>& work) {
    if (attempt(*trials_[i], work) != Outcome::done || !trials_[i]->live()) throw TrialEnded();
  }

  void warm_up() {
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      step(i, [&] { tallies_[i].batch = lab_.warm_up(trials_[i]->spec); });
    }
    // Twins take equal batches, so that whatever a sample costs once weighs the same on both.
    // The second pass reaches a twin's other twins.
    for (std::size_t turn = 0; turn < 2 * trials_.size(); ++turn) {
      const std::size_t a = turn % trials_.size();
      for (std::size_t b = 0; b < trials_.size(); ++b) {
        if (tallies_[b].batch < tallies_[a].batch &&
            are_twins(trials_[a]->result, trials_[b]->result))
          tallies_[a].batch = tallies_[b].batch;
      }
    }
  }

  double sample_s(std::size_t i, Timer timer) {
    Sample sample;
    step(i, [&] { sample = lab_.sample(trials_[i]->spec, timer, tallies_[i].batch); });
    tallies_[i].discarded += sample.discarded;
    if (timer == trials_[i]->timer) tallies_[i].resolutions_s.push_back(sample.resolution_s);
    return sample.iteration_s;
  }

  bool needs_placements() {
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      if (trials_[i]->spec.ranks > 1 ||
          !placement_matters(trials_[i]->device, trials_[i]->plan.buffer_bytes()) ||
          sample_s(i, Timer::wall) > longest_placed_iteration_s) {
        return false;
      }
    }
    return true;
  }

  std::vector<std::vector<double>> take_rounds(std::size_t placement, double share_of_budget,
                                               bool wall) {
    std::vector<const CaseResult*> results;
    for (const Trial* trial : trials_) results.push_back(&trial->result);
    const CaseSpec& first = trials_[0]->spec;
    const Stopwatch watch;
    return sample_in_rounds(
        {.cases = trials_.size(),
         .pairs = comparison_pairs(results),
         .seed = random_bits(first.setup.seed, std::hash<std::string>()(first.group) + placement),
         .sample_s =
             [&](std::size_t i) { return sample_s(i, wall ? Timer::wall : trials_[i]->timer); },
         .after_round = [&](std::size_t done) { read_clocks(done); },
         .out_of_time = [&] { return out_of_time(watch.elapsed_s() / share_of_budget); },
         .wanted_rounds =
             first.explained ? static_cast<std::size_t>(explained_rounds * share_of_budget) : 0});
  }

  void sample_placement(std::size_t placement, double share_of_budget) {
    auto samples = take_rounds(placement, share_of_budget, false);
    std::vector<std::vector<double>> walls;
    if (trials_[0]->spec.explained && trials_[0]->timer != Timer::wall)
      walls = take_rounds(placement, share_of_budget, true);
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      tallies_[i].samples_s.push_back(std::move(samples[i]));
      if (trials_[i]->timer == Timer::wall) continue;
      if (!walls.empty()) {
        tallies_[i].walls_s.push_back(std::move(walls[i]));
        continue;
      }
      for (double& wall_s : tallies_[i].walls_s.emplace_back(wall_samples))
        wall_s = sample_s(i, Timer::wall);
    }
  }

  void read_clocks(std::size_t rounds_done) {
    if (rounds_done > min_rounds && since_clock_.elapsed_s() < clock_period_s) return;
    since_clock_ = {};
    std::map<std::string, std::optional<std::uint64_t>> by_card;
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      const DeviceInfo& device = trials_[i]->device;
      if (device.kind != DeviceKind::gpu) continue;
      if (!by_card.contains(device.uuid))
        step(i, [&] { by_card[device.uuid] = lab_.clock_mhz(device); });
      if (const auto mhz = by_card[device.uuid]) {
        tallies_[i].clock_low_mhz = std::min(tallies_[i].clock_low_mhz.value_or(*mhz), *mhz);
        tallies_[i].clock_high_mhz = std::max(tallies_[i].clock_high_mhz.value_or(*mhz), *mhz);
      }
    }
  }

  [[nodiscard]] bool out_of_time(double elapsed_s) const {
    double budget_s = 0;
    for (const Trial* trial : trials_) {
      // Rounds that are not needed must not run a case into its timeout.
      if (lab_.spent_s(trial->spec) > trial->spec.timeout_s / 2) return true;
      budget_s += trial->spec.budget_s;
    }
    return elapsed_s > budget_s;
  }

  [[nodiscard]] Timing summarise(std::size_t i, const std::string& sitting) const {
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
    time.timer = trials_[i]->timer;
    time.iteration = trials_[i]->iteration;
    time.batch = tally.batch;
    time.discarded = tally.discarded;
    time.sitting = sitting;
    time.clock_low_mhz = tally.clock_low_mhz;
    time.clock_high_mhz = tally.clock_high_mhz;
    return time;
  }

  Lab& lab_;
  const Trials& trials_;
  std::vector<Tally> tallies_;
  Stopwatch since_clock_;
};

}  // namespace

bool measure_together(Lab& lab, const Trials& trials,
                      const std::function<void(Trial&)>& prepare_again) {
  try {
    Measurement(lab, trials).run(prepare_again);
    return true;
  } catch (const TrialEnded&) {
    return false;
  }
}

}  // namespace twinkern
