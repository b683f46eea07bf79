#include "runner/execute/steady_sampler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/timing/measuring_kernels.hpp"
#include "runner/execute/timing_group.hpp"

namespace twinkern {
namespace {

/// On an H200, heavy work alone moves the clock by about 0.6%, and the power limit lowers it by 3%.
constexpr double full_clock_share = 0.988;
constexpr std::array cooling_rests_s{0.03, 0.12, 0.48};
/// A card whose clock never settles must not be waited for without end.
constexpr double most_cooling_s = 3;
constexpr double most_pace = 4;
constexpr double longest_paced_rest_s = 0.5;

/// A card lets a context run for about 2 ms before it turns to another that waits.
constexpr double shortest_watch_s = 3e-3;
constexpr double longest_usual_watch_s = 0.1;
/// A display's driver ends a kernel after about 2 s.
constexpr double longest_watch_s = 1;
constexpr std::size_t quiet_watches_to_trust = 8;
/// A driver interrupts for its own ends now and then, so fewer do not show that a program did.
constexpr std::size_t interruptions_to_report = 3;
constexpr double patience_s = 5;
constexpr std::size_t least_patient_attempts = 3;
/// Where a watch of twice a sample's length is quiet, a sample is so at least half of the time.
constexpr std::size_t tries_beside_program = 5;
/// The switch to another program's context and back takes about 290 us on an H200.
constexpr double least_interruption_s = 100e-6;

/// Gives the median of the tries that are too close to the shortest to have been interrupted.
Sample uninterrupted_of(std::vector<Sample> tries) {
  std::ranges::sort(tries, {}, &Sample::iteration_s);
  const auto close = std::ranges::count_if(tries, [&](const Sample& each) {
    return each.timed_s * (1 - tries[0].iteration_s / each.iteration_s) < least_interruption_s;
  });
  return tries[(close - 1) / 2];
}

}  // namespace

void step_or_end(CaseRun& case_run, const std::function<void()>& step) {
  if (attempt(case_run, step) != Outcome::done || !case_run.live()) throw CaseEnded();
}

Sample SteadySampler::take_paced(const Turn& turn) {
  Sample sample;
  const double start_s = source_.now_s();
  step_or_end(*turn.case_run,
              [&] { sample = source_.sample(turn.case_run->spec, turn.timer, turn.batch); });
  const double took_s = source_.now_s() - start_s;
  double& shortest_s = histories_[{turn.case_run, turn.timer}].shortest_s;
  shortest_s = std::min(shortest_s, took_s);
  discarded_[turn.case_run] += sample.discarded;
  if (pace_ > 0) source_.rest(std::min(pace_ * took_s, longest_paced_rest_s));
  return sample;
}

bool SteadySampler::is_lowered(const Turn& turn, double clock_mhz) const {
  const auto found = histories_.find({turn.case_run, turn.timer});
  return !takes_rough_times() && clock_mhz > 0 && found != histories_.end() &&
         clock_mhz < full_clock_share * found->second.full_clock_mhz;
}

// Each case has a full clock of its own, since a long kernel may lower the clock within one launch.
Sample SteadySampler::take_at_full_clock(const Turn& turn) {
  Sample sample = take_paced(turn);
  if (is_lowered(turn, sample.clock_mhz) && cooled_s_ < most_cooling_s) {
    pace_ = std::clamp(2 * pace_, 1.0, most_pace);
    for (const double rest_s : cooling_rests_s) {
      source_.rest(rest_s);
      cooled_s_ += rest_s;
      ++discarded_[turn.case_run];
      sample = take_paced(turn);
      if (!is_lowered(turn, sample.clock_mhz)) break;
    }
    // Rest does not help a card that has warmed up, and may harm one that slows down when idle.
    if (is_lowered(turn, sample.clock_mhz)) pace_ = 0;
  }
  double& full_mhz = histories_[{turn.case_run, turn.timer}].full_clock_mhz;
  if (sample.clock_mhz > full_mhz || is_lowered(turn, sample.clock_mhz))
    full_mhz = sample.clock_mhz;
  return sample;
}

bool SteadySampler::are_cards_quiet(const std::vector<Turn>& turns, double watch_s) {
  if (takes_rough_times()) return true;
  std::vector<const DeviceInfo*> watched;
  for (const Turn& turn : turns) {
    const DeviceInfo& device = turn.case_run->device;
    const auto is_same = [&](const DeviceInfo* other) { return same_hardware(*other, device); };
    if (!device.has_clock || std::ranges::any_of(watched, is_same)) continue;
    watched.push_back(&device);
    Watch watch;
    step_or_end(*turn.case_run, [&] {
      watch = source_.watch(device, watch_s);
      if (turn.case_run->plan.crosses_bus && source_.is_bus_busy(device))
        watch.lost_s = watch.watched_s;
      if (!watch.is_interrupted() || !other_programs_.empty()) return;
      other_programs_ = source_.other_programs(device);
    });
    if (watch.is_interrupted()) {
      ++interrupted_watches_;
      quiet_watches_owed_ = quiet_watches_to_trust;
      trusts_card_ = false;
      return false;
    }
  }
  if (quiet_watches_owed_ > 0 && !watched.empty()) --quiet_watches_owed_;
  return true;
}

Sample SteadySampler::take_between_watches(const Turn& turn) {
  if (!turn.case_run->device.has_clock) return take_at_full_clock(turn);
  const History& history = histories_[{turn.case_run, turn.timer}];
  if (std::isinf(history.shortest_s)) take_paced(turn);
  const auto is_quiet = [&] {
    return are_cards_quiet({turn},
                           std::clamp(2 * history.shortest_s, shortest_watch_s, longest_watch_s));
  };
  const double start_s = source_.now_s();
  for (std::size_t attempts = 0;
       attempts < least_patient_attempts || source_.now_s() - start_s < patience_s; ++attempts) {
    // A program that works at a steady beat could otherwise meet a watch in every attempt.
    source_.rest(history.shortest_s *
                 std::fmod(std::numbers::phi * static_cast<double>(attempts), 1));
    if (!is_quiet()) {
      // A slow first sample would otherwise keep the watches too long ever to be quiet.
      take_paced(turn);
      ++discarded_[turn.case_run];
      continue;
    }
    std::vector<Sample> tries(tries_beside_program);
    for (Sample& each : tries) each = take_at_full_clock(turn);
    discarded_[turn.case_run] += tries.size();
    if (!is_quiet()) continue;
    --discarded_[turn.case_run];
    return uninterrupted_of(std::move(tries));
  }
  throw CardBusy();
}

std::vector<Sample> SteadySampler::take_round(const std::vector<Turn>& turns) {
  std::vector<Sample> samples;
  // Short watches can keep missing a program that works at a steady beat, as a display's does.
  if (!trusts_card_ && quiet_watches_owed_ == 0)
    trusts_card_ = are_cards_quiet(turns, longest_usual_watch_s);
  if (trusts_card_) {
    double longest_s = 0;
    for (const Turn& turn : turns) {
      samples.push_back(take_at_full_clock(turn));
      longest_s = std::max(longest_s, histories_[{turn.case_run, turn.timer}].shortest_s);
    }
    // Whatever keeps interrupting a sample also interrupts a watch of the same length.
    if (are_cards_quiet(turns, std::clamp(longest_s, shortest_watch_s, longest_usual_watch_s)))
      return samples;
    for (const Turn& turn : turns) ++discarded_[turn.case_run];
    samples.clear();
  }
  for (const Turn& turn : turns) samples.push_back(take_between_watches(turn));
  return samples;
}

std::uint64_t SteadySampler::discarded(const CaseRun& case_run) const {
  return discarded_.contains(&case_run) ? discarded_.at(&case_run) : 0;
}

Strings SteadySampler::other_programs() const {
  if (!other_programs_.empty() || interrupted_watches_ < interruptions_to_report)
    return other_programs_;
  return {"one that the driver does not name"};
}

void SteadySampler::withhold_time(CaseRun& case_run) const {
  case_run.end(Status::skipped,
               fmt::format("its time is withheld, since another program keeps using the card: {}",
                           join(other_programs(), ", ")));
  case_run.result.time_withheld = true;
}

}  // namespace twinkern
