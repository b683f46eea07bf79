#include "core/timing/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/system/host.hpp"

namespace twinkern {
namespace {

constexpr double sample_goal_s = 2e-3;
constexpr double shots_goal_s = 8e-3;
// The state of cache and clock hardly affects an iteration that takes longer than this.
constexpr double slow_iteration_s = 50e-3;
constexpr double max_hold_s = 0.5;
/// A card keeps a lowered clock for many milliseconds, so a short watch after a sample shows it.
constexpr double clock_watch_s = 100e-6;
constexpr std::size_t most_missed_clocks = 3;
constexpr std::size_t max_attempts = 16;
/// The clock's ticks may leave this share of a sample uncertain. The uncertainty of a ratio then
/// stays within the margin of a verdict.
constexpr double resolution_goal = 0.0025;
/// The mean of 32 shots makes a clock of 1 us as fine as one of 32 ns, and takes about 20 ms.
constexpr double max_shots = 32;

/// One reading is within a tick of the truth. The mean of n moves in steps of a tick over n, and
/// the median of such means is within half a step.
double shots_needed(double tick_s, double work_s) {
  if (tick_s <= resolution_goal * std::max(work_s, 0.0)) return 1;
  if (work_s <= 0) return max_shots;
  return std::clamp(std::ceil(tick_s / (2 * resolution_goal * work_s)), 2.0, max_shots);
}

/// All the readings are of the same length of time.
struct Readings {
  double sum_s = 0;
  double least_s = std::numeric_limits<double>::infinity();
  double most_s = 0;

  void add(double reading_s) {
    sum_s += reading_s;
    least_s = std::min(least_s, reading_s);
    most_s = std::max(most_s, reading_s);
  }
  [[nodiscard]] bool differ(double tick_s) const { return most_s - least_s > tick_s / 2; }
};

}  // namespace

Timer resolve_timer(Timer requested, const Plan& plan, const DeviceInfo& device) {
  if (plan.waits_on_host) {
    if (requested == Timer::automatic || requested == Timer::wall) return Timer::wall;
    throw Unsupported("this workload waits on the host, so only --timer wall can time it");
  }
  if (requested == Timer::stamps && !device.has_clock) {
    throw Unsupported("kernels cannot read a clock on this device; use --timer events or wall");
  }
  if (requested != Timer::automatic) return requested;
  if (device.has_clock && plan.launches <= most_gated_launches) return Timer::stamps;
  return device.kind == DeviceKind::emulated ? Timer::wall : Timer::events;
}

// A few shots often agree by chance, and shots that are locked to the tick differ only when they
// are interrupted. The lower quartile tells the two situations apart.
double resolution_of(std::vector<double> resolutions_s) {
  std::ranges::sort(resolutions_s);
  return resolutions_s.at(resolutions_s.size() / 4);
}

Sampler::Sampler(MeasuringKernels& measuring_kernels, Instance& instance, const Plan& plan,
                 bool cold)
    : measuring_kernels_(&measuring_kernels),
      instance_(&instance),
      launches_(std::max<std::size_t>(plan.launches, 1)),
      fused_(plan.fused),
      consumes_input_(plan.consumes_input),
      may_stay_in_cache_(plan.buffer_bytes() <=
                         static_cast<double>(cache_flush_bytes(measuring_kernels.device().info()))),
      cache_flush_(cold ? &measuring_kernels.cache_flush() : nullptr) {}

std::size_t Sampler::warm_up() { return usual_batch() * fused_; }

Sample Sampler::sample(Timer timer, std::size_t iterations) {
  Sample pass = take(timer, (iterations + fused_ - 1) / fused_);
  pass.iteration_s /= static_cast<double>(fused_);
  pass.resolution_s /= static_cast<double>(fused_);
  if (!measuring_kernels_->device().info().has_clock) return pass;
  const bool has_one_pair_of_stamps = timer == Timer::stamps && !is_few_ticks_ && !consumes_input_;
  // The clock is a little lower during work than during a watch, so the two must not be mixed. A
  // watch takes over for good once the stamps keep running on different multiprocessors.
  if (has_one_pair_of_stamps && missed_clocks_ < most_missed_clocks)
    missed_clocks_ = pass.clock_mhz > 0 ? 0 : missed_clocks_ + 1;
  if (!has_one_pair_of_stamps || missed_clocks_ == most_missed_clocks)
    pass.clock_mhz = measuring_kernels_->watch(clock_watch_s).clock_mhz;
  return pass;
}

void Sampler::move_to(MeasuringKernels& measuring_kernels, Instance& instance) {
  measuring_kernels_ = &measuring_kernels;
  instance_ = &instance;
  if (cache_flush_ != nullptr) cache_flush_ = &measuring_kernels.cache_flush();
  consumes_input_ = consumes_input_ || instance.consumes_input();
  if (consumes_input_) instance.refresh();
  // A driver loads a kernel at its first launch, which would deadlock behind a gate.
  instance.iterate();
  measuring_kernels.device().finish();
}

std::size_t Sampler::usual_batch() {
  consumes_input_ = consumes_input_ || instance_->consumes_input();
  double iteration_s = wall_s(1);
  if (iteration_s < slow_iteration_s) iteration_s = std::min({iteration_s, wall_s(1), wall_s(1)});
  slow_ = iteration_s >= slow_iteration_s;
  if (consumes_input_ || cache_flush_ != nullptr) return 1;
  const std::size_t most = std::max<std::size_t>(max_batch_launches / launches_, 1);
  const auto batch_for = [&](double each_s) {
    return static_cast<std::size_t>(
        std::clamp(std::ceil(sample_goal_s / each_s), 1.0, static_cast<double>(most)));
  };
  // One iteration alone is mostly the wait for the device, so the guess is refined once.
  const std::size_t guess = batch_for(iteration_s);
  return guess == 1 ? 1 : batch_for(wall_s(guess) / static_cast<double>(guess));
}

// Cases take turns, so the cache holds another case's data until one untimed iteration has run.
void Sampler::lead_in() {
  if (cache_flush_ != nullptr) {
    cache_flush_->enqueue();
  } else if (consumes_input_) {
    measuring_kernels_->wake();
  } else if (!slow_) {
    instance_->iterate();
  }
}

void Sampler::iterate(std::size_t iterations) {
  for (std::size_t i = 0; i < iterations; ++i) instance_->iterate();
}

double Sampler::wall_s(std::size_t iterations) {
  if (consumes_input_) instance_->refresh();
  lead_in();
  measuring_kernels_->device().finish();
  // Ranks start together and end with one time, so that they all decide alike.
  instance_->longest_s(0);
  const Stopwatch watch;
  iterate(iterations);
  measuring_kernels_->device().finish();
  return instance_->longest_s(watch.elapsed_s());
}

Sample Sampler::gated(std::size_t iterations, double most_s) {
  for (std::size_t attempt = 0; attempt < max_attempts; ++attempt) {
    if (consumes_input_ && iterations > 0) instance_->refresh();
    measuring_kernels_->device().finish();
    const auto gated =
        measuring_kernels_->time_gated(hold_s_, [&] { lead_in(); }, [&] { iterate(iterations); });
    if (iterations > 0 || !gated.work_s)
      hold_s_ = std::min(2 * gated.enqueue_s + 200e-6, max_hold_s);
    if (gated.work_s && *gated.work_s < most_s) return {*gated.work_s, attempt, 0, gated.clock_mhz};
  }
  throw Unsupported(
      "no gated sample could be taken: enqueueing waits for the device, or another program keeps "
      "interrupting it; use --timer events or --timer wall");
}

double Sampler::events_s(std::size_t iterations) {
  if (consumes_input_) instance_->refresh();
  lead_in();
  measuring_kernels_->device().finish();
  return measuring_kernels_->device().time_with_events_s([&] { iterate(iterations); });
}

Sample Sampler::mean_of_shots(Timer timer, std::size_t iterations) {
  const double tick_s = measuring_kernels_->tick_s(timer);
  const double least_s = consumes_input_ && timer == Timer::stamps ? shots_goal_s : 0;
  Readings whole;
  Readings bare;
  Sample mean;
  double shots = 0;
  for (const Stopwatch watch;
       shots < shots_needed(tick_s, mean.iteration_s) || watch.elapsed_s() < least_s;) {
    if (timer == Timer::stamps) {
      // The stamps' cost is a few ticks too, so it is averaged beside the work.
      const Sample shot = gated(iterations);
      const Sample empty = gated(0, measuring_kernels_->stamp_cost_s() + interruption_ns * 1e-9);
      whole.add(shot.iteration_s);
      bare.add(empty.iteration_s);
      mean.discarded += shot.discarded + empty.discarded;
    } else {
      whole.add(events_s(iterations));
    }
    mean.iteration_s = (whole.sum_s - bare.sum_s) / ++shots;
  }
  mean.timed_s = whole.sum_s - bare.sum_s;
  // Shots that all read the same may be locked to the tick, and their mean is then no finer.
  mean.resolution_s = whole.differ(tick_s) || bare.differ(tick_s) ? tick_s / (2 * shots) : tick_s;
  return mean;
}

Sample Sampler::on_device(Timer timer, std::size_t iterations) {
  const double tick_s = measuring_kernels_->tick_s(timer);
  Sample all;
  bool needs_mean = is_few_ticks_ || (consumes_input_ && timer == Timer::stamps);
  if (!needs_mean) {
    all = timer == Timer::stamps ? gated(iterations) : Sample{events_s(iterations)};
    if (timer == Timer::stamps) all.iteration_s -= measuring_kernels_->stamp_cost_s();
    all.resolution_s = tick_s;
    needs_mean = shots_needed(tick_s, all.iteration_s) > 1;
  }
  if (needs_mean) all = mean_of_shots(timer, iterations);
  is_few_ticks_ = shots_needed(tick_s, all.iteration_s) > 1;
  if (all.iteration_s > 0) return all;
  throw Unsupported(timer == Timer::stamps
                        ? "the work is shorter than a tick of the device's clock; use --timer wall"
                        : "the API's events report no time; use --timer wall");
}

// A lead-in would spoil the input, and a refresh touches only the buffers that change. So the
// others would be in the cache or not, as the case before this one happened to use them.
void Sampler::bring_into_cache() {
  if (!consumes_input_ || !may_stay_in_cache_ || slow_ || cache_flush_ != nullptr) return;
  instance_->refresh();
  instance_->iterate();
}

Sample Sampler::take(Timer timer, std::size_t iterations) {
  bring_into_cache();
  if (timer == Timer::stamps && consumes_input_) iterations = 1;
  Sample all = timer == Timer::wall ? Sample{wall_s(iterations)} : on_device(timer, iterations);
  const auto count = static_cast<double>(iterations);
  all.timed_s = std::max(all.timed_s, all.iteration_s);
  all.iteration_s /= count;
  all.resolution_s /= count;
  return all;
}

}  // namespace twinkern
