#include "runner/execute/measurement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "core/analysis/comparison.hpp"
#include "core/timing/measuring_kernels.hpp"
#include "core/timing/placements.hpp"
#include "core/util/random.hpp"
#include "runner/execute/placement_sampler.hpp"
#include "runner/execute/sharing_trial.hpp"

namespace twinkern {
namespace {

/// Samples within a placement agree so closely that more would only cost placements.
constexpr std::size_t rounds_in_placement = 3;
constexpr std::size_t least_wall_rounds = 3;
constexpr std::size_t quick_wall_rounds = 11;
/// `explain` takes differences of differences, so it needs ten rounds for each of its ten repeats.
constexpr std::size_t explained_rounds = 100;
constexpr std::size_t most_placements = 2000;
/// A smaller budget asks for little more than verification, and gets a wide interval sooner.
constexpr double quick_look_s = 0.5;
constexpr std::size_t quick_look_placements = 3;
constexpr double budgets_for_usual_placements = 3;
/// Contexts cost the same however few the cases are, so a problem gets this much by default.
constexpr double least_default_budget_s = 6;
/// A race shows in some runs only, so cases are verified again where that is cheap.
constexpr double most_bytes_verified_again = 64U << 20U;
constexpr double longest_cheap_iteration_s = 10e-3;
constexpr double most_workers = 4;
/// A worker serves for at least this multiple of the time that it takes to replace it.
constexpr double least_service = 8;
constexpr std::size_t most_placements_retaken = 10;

class Measurement {
 public:
  Measurement(SampleSource& source, const CaseRuns& case_runs, const PlacementSteps& steps)
      : source_(source),
        case_runs_(case_runs),
        steps_(steps),
        steady_(source),
        sampler_(source, steady_, case_runs, steps.verify_again),
        renewal_s_(steps.renewal_s) {
    std::vector<const CaseResult*> results;
    for (const CaseRun* case_run : case_runs) {
      results.push_back(&case_run->result);
      budget_s_ += case_run->spec.budget_s;
    }
    pairs_ = comparison_pairs(results);
  }

  void run() {
    try {
      sampler_.warm_up();
      start_s_ = worker_start_s_ = source_.now_s();
      take_wall_samples();
      sampler_.set_sharing(decide_on_sharing(source_, sampler_, case_runs_, steps_.verify_again));
      // Ranks would all have to change their contexts together.
      if (first().ranks == 1 && is_on_gpu()) {
        sample_in_placements();
      } else {
        sample_where_loaded();
      }
    } catch (const CardBusy&) {
      if (placements_.size() < least_count()) withhold_times();
    }
    std::random_device entropy;
    const std::string timing_group = fmt::format("{:08x}{:08x}", entropy(), entropy());
    for (std::size_t i = 0; i < case_runs_.size(); ++i)
      case_runs_[i]->result.time = summarise(i, timing_group);
  }

 private:
  [[nodiscard]] const CaseSpec& first() const { return case_runs_[0]->spec; }
  [[nodiscard]] double elapsed_s() const { return source_.now_s() - start_s_; }

  [[nodiscard]] bool is_on_gpu() const {
    return std::ranges::any_of(
        case_runs_, [](const CaseRun* each) { return each->device.kind == DeviceKind::gpu; });
  }

  /// `explain` splits the host's times too, and so needs them from the same rounds as the device's.
  [[nodiscard]] bool takes_walls_throughout() const {
    return first().explained && std::ranges::any_of(case_runs_, [](const CaseRun* each) {
             return each->timer != Timer::wall;
           });
  }

  [[nodiscard]] bool is_quick_look() const { return budget_s_ < quick_look_s; }
  [[nodiscard]] std::size_t least_count() const {
    return is_quick_look() ? quick_look_placements : least_placements;
  }

  /// Samples that are not needed must not run a case into its timeout.
  [[nodiscard]] bool nears_timeout() const {
    return std::ranges::any_of(case_runs_, [&](const CaseRun* each) {
      return source_.spent_s(each->spec) > each->spec.timeout_s / 2;
    });
  }

  [[noreturn]] void withhold_times() {
    for (CaseRun* case_run : case_runs_) {
      if (case_run->device.has_clock) steady_.withhold_time(*case_run);
    }
    throw CaseEnded();
  }

  /// The host's pace owes nothing to a context, and must be seen on each API's own memory.
  void take_wall_samples() {
    const auto is_by_wall = [](const CaseRun* each) { return each->timer == Timer::wall; };
    if (first().explained || std::ranges::all_of(case_runs_, is_by_wall)) return;
    wall_samples_ = sampler_.sample_walls(least_wall_rounds);
    const auto is_quick = [](const std::vector<Sample>& samples) {
      return samples[0].timed_s < longest_cheap_iteration_s;
    };
    if (is_on_gpu() && !is_quick_look() && std::ranges::all_of(wall_samples_, is_quick))
      wall_samples_ = sampler_.sample_walls(quick_wall_rounds);
  }

  SampleTable take_rounds_until_precise(bool by_wall) {
    SampleTable table(case_runs_.size());
    start_s_ = source_.now_s();
    sample_in_rounds(
        {.cases = case_runs_.size(),
         .pairs = pairs_,
         .seed = random_bits(first().setup.seed, std::hash<std::string>()(first().group)),
         .sample_s =
             [&](std::size_t i) {
               table[i].push_back(steady_.take_round({sampler_.turn_of(i, by_wall)})[0]);
               return table[i].back().iteration_s;
             },
         .out_of_time = [&] { return nears_timeout() || elapsed_s() > budget_s_; },
         .wanted_rounds = first().explained ? explained_rounds : 0,
         .drop_round =
             [&](std::size_t place) {
               for (std::vector<Sample>& samples : table)
                 samples.erase(samples.begin() + static_cast<std::ptrdiff_t>(place));
               ++dropped_rounds_;
             }});
    return table;
  }

  void sample_where_loaded() {
    PlacementSampler::Taken taken{take_rounds_until_precise(false), {}};
    if (takes_walls_throughout()) taken.wall_samples = take_rounds_until_precise(true);
    placements_.push_back(std::move(taken));
  }

  [[nodiscard]] bool verifies_next_placement() const {
    if (placements_.empty() || placements_.size() >= usual_placements || has_new_worker_)
      return false;
    for (std::size_t i = 0; i < case_runs_.size(); ++i) {
      if (placements_[0].samples[i][0].iteration_s >= longest_cheap_iteration_s ||
          case_runs_[i]->plan.buffer_bytes() > most_bytes_verified_again)
        return false;
    }
    return true;
  }

  /// Some luck belongs to a process, such as the processor and the host memory that it is given.
  bool renew_worker_if_due() {
    if (!steps_.renew_worker || placements_.size() < usual_placements ||
        source_.now_s() - worker_start_s_ <
            std::max(budget_s_ / most_workers, least_service * renewal_s_))
      return false;
    const double before_s = source_.now_s();
    steps_.renew_worker();
    sampler_.warm_up();
    worker_start_s_ = source_.now_s();
    renewal_s_ = worker_start_s_ - before_s;
    return has_new_worker_ = true;
  }

  /// The first placements may have been sampled before the card had reached its full clock.
  void drop_slow_placements() {
    if (placements_retaken_ >= most_placements_retaken) return;
    placements_retaken_ += std::erase_if(placements_, [&](const PlacementSampler::Taken& taken) {
      for (std::size_t i = 0; i < case_runs_.size(); ++i) {
        const auto is_slow = [&](const Sample& sample) {
          return steady_.is_lowered(sampler_.turn_of(i), sample.clock_mhz);
        };
        if (std::ranges::any_of(taken.samples[i], is_slow)) return true;
      }
      return false;
    });
  }

  [[nodiscard]] bool are_all_settled() const {
    std::vector<Timing> times;
    times.reserve(case_runs_.size());
    for (std::size_t i = 0; i < case_runs_.size(); ++i) times.push_back(time_of(i));
    std::vector<bool> is_paired(case_runs_.size());
    for (const auto& [a, b] : pairs_) {
      if (!is_settled(timing_ratio(times[a], times[b]), first().has_default_budget)) return false;
      is_paired[a] = is_paired[b] = true;
    }
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (!is_paired[i] && !is_precise({times[i].median_s, times[i].low_s, times[i].high_s}))
        return false;
    }
    return true;
  }

  [[nodiscard]] bool wants_placement() const {
    const std::size_t count = placements_.size();
    if (count < 2) return true;
    if (nears_timeout() || count >= most_placements) return false;
    if (count < least_count()) return true;
    const bool has_budget = elapsed_s() < budget_s_;
    if (count >= usual_placements) return has_budget && !are_all_settled();
    return has_budget ||
           (elapsed_s() < budgets_for_usual_placements * budget_s_ && !are_all_settled());
  }

  void sample_in_placements() {
    if (first().has_default_budget) budget_s_ = std::max(budget_s_, least_default_budget_s);
    while (wants_placement()) {
      const bool is_new_worker = renew_worker_if_due();
      placements_.push_back(sampler_.sample_new_placement(
          {.rounds = rounds_in_placement,
           .wall_rounds = takes_walls_throughout() ? rounds_in_placement : 0,
           .verifies = verifies_next_placement(),
           .keeps_contexts = is_new_worker || (takes_rough_times() && placements_.size() != 1)}));
      drop_slow_placements();
    }
  }

  [[nodiscard]] Timing time_of(std::size_t i) const {
    std::vector<std::vector<double>> samples_s;
    std::vector<double> resolutions_s;
    for (const PlacementSampler::Taken& taken : placements_) {
      samples_s.push_back(iteration_times(taken.samples[i]));
      for (const Sample& sample : taken.samples[i]) resolutions_s.push_back(sample.resolution_s);
    }
    return combine_placements(std::move(samples_s), resolution_of(std::move(resolutions_s)));
  }

  void add_wall_time(std::size_t i, Timing& time) const {
    if (time.timer == Timer::wall) {
      time.wall_s = time.median_s;
    } else if (!takes_walls_throughout()) {
      time.wall_s = estimate_median(iteration_times(wall_samples_[i])).median;
    } else {
      std::vector<std::vector<double>> samples_s;
      samples_s.reserve(placements_.size());
      for (const PlacementSampler::Taken& taken : placements_)
        samples_s.push_back(iteration_times(taken.wall_samples[i]));
      Timing wall = combine_placements(std::move(samples_s));
      time.wall_s = wall.median_s;
      time.wall_samples_s = std::move(wall.samples_s);
      time.wall_placements_s = std::move(wall.placements_s);
    }
  }

  void add_clock_range(std::size_t i, Timing& time) const {
    for (const PlacementSampler::Taken& taken : placements_) {
      for (const Sample& sample : taken.samples[i]) {
        if (sample.clock_mhz <= 0) continue;
        const auto mhz = static_cast<std::uint64_t>(std::llround(sample.clock_mhz));
        time.clock_low_mhz = std::min(time.clock_low_mhz.value_or(mhz), mhz);
        time.clock_high_mhz = std::max(time.clock_high_mhz.value_or(mhz), mhz);
      }
    }
  }

  [[nodiscard]] Timing summarise(std::size_t i, const std::string& timing_group) const {
    const CaseRun& case_run = *case_runs_[i];
    Timing time = time_of(i);
    time.timer = case_run.timer;
    time.iteration = case_run.iteration;
    time.batch = sampler_.turn_of(i).batch;
    time.discarded = steady_.discarded(case_run) + dropped_rounds_;
    time.timing_group = timing_group;
    time.shares_memory = sampler_.shares_memory(case_run);
    time.own_memory_reason = sampler_.why_own_memory(case_run);
    if (case_run.device.has_clock) time.other_programs = steady_.other_programs();
    add_wall_time(i, time);
    add_clock_range(i, time);
    return time;
  }

  SampleSource& source_;
  const CaseRuns& case_runs_;
  const PlacementSteps& steps_;
  SteadySampler steady_;
  PlacementSampler sampler_;
  std::vector<IndexPair> pairs_;
  std::vector<PlacementSampler::Taken> placements_;
  SampleTable wall_samples_;
  double budget_s_ = 0;
  double start_s_ = 0;
  double worker_start_s_ = 0;
  double renewal_s_;
  bool has_new_worker_ = false;  ///< A new worker has no answers to compare a pair file's with.
  std::size_t placements_retaken_ = 0;
  std::size_t dropped_rounds_ = 0;
};

}  // namespace

bool measure_together(SampleSource& source, const CaseRuns& case_runs,
                      const PlacementSteps& steps) {
  try {
    Measurement(source, case_runs, steps).run();
    return true;
  } catch (const CaseEnded&) {
    return false;
  }
}

}  // namespace twinkern
