#include "core/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/host.hpp"

namespace twinkern {
namespace {

constexpr double sample_goal_s = 2e-3;
constexpr double shots_goal_s = 8e-3;
constexpr double slow_iteration_s = 50e-3;  // beyond this, cache and clock state are noise
constexpr double max_hold_s = 0.5;
/// Bare stamps that lie this much further apart than usual had another program's turn between them.
constexpr double interruption_s = 20e-6;
constexpr std::size_t max_attempts = 16;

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
  if (device.has_clock) return Timer::stamps;
  return device.kind == DeviceKind::emulated ? Timer::wall : Timer::events;
}

Sampler::Sampler(Instruments& instruments, Instance& instance, const Plan& plan, bool cold)
    : instruments_(instruments),
      instance_(instance),
      launches_(std::max<std::size_t>(plan.launches, 1)),
      fused_(plan.fused),
      consumes_input_(plan.consumes_input),
      cache_flush_(cold ? &instruments.cache_flush() : nullptr) {}

std::size_t Sampler::warm_up() { return usual_batch() * fused_; }

Sample Sampler::sample(Timer timer, std::size_t iterations) {
  Sample pass = take(timer, (iterations + fused_ - 1) / fused_);
  pass.iteration_s /= static_cast<double>(fused_);
  return pass;
}

std::size_t Sampler::usual_batch() {
  consumes_input_ = consumes_input_ || instance_.consumes_input();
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
    instruments_.wake();
  } else if (!slow_) {
    instance_.iterate();
  }
}

void Sampler::iterate(std::size_t iterations) {
  for (std::size_t i = 0; i < iterations; ++i) instance_.iterate();
}

double Sampler::wall_s(std::size_t iterations) {
  if (consumes_input_) instance_.refresh();
  lead_in();
  instruments_.device().finish();
  // Ranks start together and end with one time, so that they all decide alike.
  instance_.longest_s(0);
  const Stopwatch watch;
  iterate(iterations);
  instruments_.device().finish();
  return instance_.longest_s(watch.elapsed_s());
}

Sample Sampler::gated(std::size_t iterations, double least_s, double most_s) {
  for (std::size_t attempt = 0; attempt < max_attempts; ++attempt) {
    if (consumes_input_ && iterations > 0) instance_.refresh();
    instruments_.device().finish();
    const auto gated =
        instruments_.time_gated(hold_s_, [&] { lead_in(); }, [&] { iterate(iterations); });
    if (iterations > 0 || !gated.work_s)
      hold_s_ = std::min(2 * gated.enqueue_s + 200e-6, max_hold_s);
    if (gated.work_s && *gated.work_s > least_s && *gated.work_s < most_s)
      return {*gated.work_s, attempt};
  }
  throw Unsupported(
      "no gated sample could be taken: enqueueing waits for the device, another program keeps "
      "interrupting it, or the work is shorter than a tick of its clock; use --timer events or "
      "--timer wall");
}

Sample Sampler::stamps(std::size_t iterations) {
  const double cost_s = instruments_.stamp_cost_s();
  if (!consumes_input_) {
    const Sample all = gated(iterations, cost_s);
    return {(all.iteration_s - cost_s) / static_cast<double>(iterations), all.discarded};
  }
  // One iteration may be a few ticks of the clock. Means of it, and of the stamps alone, are finer.
  Sample sum;
  double shots = 0;
  for (const Stopwatch watch; shots == 0 || watch.elapsed_s() < shots_goal_s; ++shots) {
    const Sample shot = gated(1, cost_s);
    const Sample bare = gated(0, -1, cost_s + interruption_s);
    sum.iteration_s += shot.iteration_s - bare.iteration_s;
    sum.discarded += shot.discarded + bare.discarded;
  }
  if (sum.iteration_s <= 0)
    throw Unsupported("the work is shorter than a tick of the device's clock; use --timer wall");
  return {sum.iteration_s / shots, sum.discarded};
}

Sample Sampler::take(Timer timer, std::size_t iterations) {
  if (timer == Timer::stamps) return stamps(iterations);
  if (timer == Timer::wall) return {wall_s(iterations) / static_cast<double>(iterations)};
  if (consumes_input_) instance_.refresh();
  lead_in();
  instruments_.device().finish();
  const double total_s = instruments_.device().time_with_events_s([&] { iterate(iterations); });
  if (total_s <= 0) throw Unsupported("the API's events report no time; use --timer wall");
  return {total_s / static_cast<double>(iterations)};
}

}  // namespace twinkern
