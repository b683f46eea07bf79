#include "runner/measurement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "core/comparison.hpp"
#include "core/host.hpp"
#include "core/random.hpp"
#include "runner/sitting.hpp"

namespace twinkern {
namespace {

constexpr std::size_t wall_samples = 3;
constexpr double clock_period_s = 0.05;

struct TrialEnded : std::exception {};

class Measurement {
 public:
  Measurement(Lab& lab, const Trials& trials) : lab_(lab), trials_(trials), times_(trials.size()) {}

  void run() {
    std::vector<const CaseResult*> results;
    for (const Trial* trial : trials_) results.push_back(&trial->result);
    warm_up();
    const Stopwatch watch;
    auto samples =
        sample_in_rounds({.cases = trials_.size(),
                          .pairs = comparison_pairs(results),
                          .seed = random_bits(trials_[0]->spec.setup.seed,
                                              std::hash<std::string>()(trials_[0]->spec.group)),
                          .sample_s = [&](std::size_t i) { return sample_s(i, trials_[i]->timer); },
                          .after_round = [&](std::size_t done) { read_clocks(done); },
                          .out_of_time = [&] { return out_of_time(watch.elapsed_s()); }});
    std::random_device entropy;
    const std::string sitting = fmt::format("{:08x}{:08x}", entropy(), entropy());
    for (std::size_t i = 0; i < trials_.size(); ++i) summarise(i, std::move(samples[i]), sitting);
    for (std::size_t i = 0; i < trials_.size(); ++i) trials_[i]->result.time = times_[i];
  }

 private:
  void step(std::size_t i, const std::function<void()>& work) {
    if (attempt(*trials_[i], work) != Outcome::done) throw TrialEnded();
  }

  void warm_up() {
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      step(i, [&] { times_[i].batch = lab_.warm_up(trials_[i]->spec); });
    }
    // Twins take equal batches, so that whatever a sample costs once weighs the same on both.
    for (std::size_t a = 0; a < trials_.size(); ++a) {
      for (std::size_t b = 0; b < trials_.size(); ++b) {
        if (are_twins(trials_[a]->result, trials_[b]->result)) {
          times_[a].batch = std::min(times_[a].batch, times_[b].batch);
        }
      }
    }
  }

  double sample_s(std::size_t i, Timer timer) {
    Sample sample;
    step(i, [&] { sample = lab_.sample(trials_[i]->spec, timer, times_[i].batch); });
    times_[i].discarded += sample.discarded;
    return sample.iteration_s;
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
        times_[i].clock_low_mhz = std::min(times_[i].clock_low_mhz.value_or(*mhz), *mhz);
        times_[i].clock_high_mhz = std::max(times_[i].clock_high_mhz.value_or(*mhz), *mhz);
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

  void summarise(std::size_t i, std::vector<double> samples, const std::string& sitting) {
    Timing& time = times_[i];
    const Estimate estimate = estimate_median(samples);
    time.median_s = time.wall_s = estimate.median;
    time.low_s = estimate.low;
    time.high_s = estimate.high;
    time.samples_s = std::move(samples);
    time.timer = trials_[i]->timer;
    time.iteration = trials_[i]->iteration;
    time.sitting = sitting;
    if (time.timer == Timer::wall) return;
    std::vector<double> walls(wall_samples);
    for (double& wall_s : walls) wall_s = sample_s(i, Timer::wall);
    time.wall_s = estimate_median(walls).median;
  }

  Lab& lab_;
  const Trials& trials_;
  std::vector<Timing> times_;
  Stopwatch since_clock_;
};

}  // namespace

bool measure_together(Lab& lab, const Trials& trials) {
  try {
    Measurement(lab, trials).run();
    return true;
  } catch (const TrialEnded&) {
    return false;
  }
}

}  // namespace twinkern
