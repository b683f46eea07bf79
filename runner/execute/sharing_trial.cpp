#include "runner/execute/sharing_trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runner/execute/timing_group.hpp"

namespace twinkern {
namespace {

constexpr std::size_t trial_rounds = 3;
/// New buffers alone move some cases by several percent, so only a gap that every trial shows
/// is put down to the kind of memory.
constexpr std::size_t most_sharing_trials = 4;
/// A race would be wrong so often on one memory, and right so often on the other, once in 65,000.
constexpr std::size_t wrong_answers_to_blame_memory = 8;
constexpr double same_speed_within = 0.01;

/// Gives the first samples' time over the second's, where their ranges lie clearly apart.
std::optional<double> ratio_if_apart(const std::vector<double>& a, const std::vector<double>& b) {
  const auto lies_above = [](const std::vector<double>& x, const std::vector<double>& y) {
    return std::ranges::min(x) > std::ranges::max(y) * (1 + same_speed_within);
  };
  if (!lies_above(a, b) && !lies_above(b, a)) return std::nullopt;
  return estimate_median(a).median / estimate_median(b).median;
}

std::optional<std::string> why_never_shared(const CaseRuns& case_runs, const SampleSource& source) {
  if (case_runs[0]->spec.ranks > 1) return "ranks do not share their memory";
  for (const CaseRun* case_run : case_runs) {
    // On an H200, OpenCL's host takes about 15% less time for a launch whose buffers are imported.
    if (case_run->timer != Timer::stamps || case_run->spec.explained)
      return "sharing changes what a launch costs the host, which only the GPU clock timer leaves "
             "out";
    // The trials may take several times the iterations that the case has run so far.
    if (source.spent_s(case_run->spec) > case_run->spec.timeout_s / 8)
      return case_run->spec.id + " has too little of its --timeout left to try it";
    if (case_run->fault_on_shared_memory)
      return fmt::format("{} cannot run on buffers that both APIs share ({})", case_run->spec.id,
                         *case_run->fault_on_shared_memory);
  }
  return std::nullopt;
}

class SharingTrial {
 public:
  using Indices = PlacementSampler::Indices;

  SharingTrial(SampleSource& source, PlacementSampler& sampler, const CaseRuns& case_runs,
               const Strings& sharing, const std::function<void(CaseRun&)>& verify_again)
      : source_(source),
        sampler_(sampler),
        case_runs_(case_runs),
        sharing_(sharing),
        verify_again_(verify_again) {}

  std::optional<std::string> why_sharing_fails(const Indices& cases);

 private:
  /// Gives the reason where a driver refuses.
  std::optional<std::string> try_shared_memory(const Indices& cases, bool verifies,
                                               SampleTable& table);
  /// Fails a case that has had this fault on shared memory, blames the memory, or leaves that to a
  /// second trial.
  void judge_fault(CaseRun& case_run, const CaseResult& fault);
  bool is_wrong_only_when_shared(const CaseRun& case_run);
  /// Fails a case that has now passed the trial in which it failed before, and throws CaseEnded.
  void fail_faults_that_vary(const Indices& cases);

  SampleSource& source_;
  PlacementSampler& sampler_;
  const CaseRuns& case_runs_;
  const Strings& sharing_;
  const std::function<void(CaseRun&)>& verify_again_;
};

std::optional<std::string> SharingTrial::try_shared_memory(const Indices& cases, bool verifies,
                                                           SampleTable& table) {
  std::vector<CaseResult> before;
  for (const CaseRun* case_run : case_runs_) before.push_back(case_run->result);
  try {
    step_or_end(*case_runs_[cases[0]], [&] { source_.place({.sharing = sharing_}); });
    if (auto reason = sampler_.make_ready(cases)) return reason;
    // One case for each device shows that the memory works.
    Strings verified;
    for (const std::size_t i : verifies ? cases : Indices()) {
      if (contains(verified, case_runs_[i]->device.key())) continue;
      verified.push_back(case_runs_[i]->device.key());
      step_or_end(*case_runs_[i], [&] { verify_again_(*case_runs_[i]); });
    }
    sampler_.take_rounds(cases, trial_rounds, false, table);
    return std::nullopt;
  } catch (const CaseEnded&) {
    for (std::size_t i = 0; i < case_runs_.size(); ++i) {
      CaseRun& case_run = *case_runs_[i];
      if (case_run.live()) continue;
      judge_fault(case_run, std::exchange(case_run.result, before[i]));
    }
    throw;
  }
}

// A race goes wrong now and then on any memory, and must not pass as the memory's fault.
void SharingTrial::judge_fault(CaseRun& case_run, const CaseResult& fault) {
  const bool is_wrong = fault.verification && !fault.verification->passed();
  if (is_wrong && !is_wrong_only_when_shared(case_run)) {
    case_run.result = fault;
  } else if (!is_wrong && fault.status == Status::failed &&
             !case_run.first_fault_on_shared_memory) {
    case_run.first_fault_on_shared_memory = fault;
  } else {
    case_run.fault_on_shared_memory = split(fault.reason.value_or(""), '\n').at(0);
  }
}

void SharingTrial::fail_faults_that_vary(const Indices& cases) {
  for (const std::size_t i : cases) {
    CaseRun& case_run = *case_runs_[i];
    if (!case_run.first_fault_on_shared_memory) continue;
    case_run.result = *case_run.first_fault_on_shared_memory;
    throw CaseEnded();
  }
}

bool SharingTrial::is_wrong_only_when_shared(const CaseRun& case_run) {
  const auto passes_with = [&](const Strings& sharing) {
    CaseRun trial = case_run;
    step_or_end(trial, [&] { source_.place({.sharing = sharing}); });
    if (attempt(trial, [&] { verify_again_(trial); }) != Outcome::done) throw CaseEnded();
    return trial.live();
  };
  try {
    for (std::size_t trial = 0; trial < wrong_answers_to_blame_memory; ++trial) {
      if (!passes_with({}) || passes_with(sharing_)) return false;
    }
    return true;
  } catch (const CaseEnded&) {
    return false;
  }
}

// Both kinds of memory are sampled in the same contexts, whose luck would otherwise hide the gap.
std::optional<std::string> SharingTrial::why_sharing_fails(const Indices& cases) {
  CaseRun& first = *case_runs_[cases[0]];
  std::map<std::size_t, double> gaps;
  for (std::size_t trial = 0; trial < most_sharing_trials; ++trial) {
    SampleTable own;
    SampleTable shared;
    sampler_.make_ready(cases);
    sampler_.take_rounds(cases, trial_rounds, false, own);
    if (auto reason = try_shared_memory(cases, trial == 0, shared)) return reason;
    fail_faults_that_vary(cases);
    step_or_end(first, [&] { source_.place({}); });
    std::map<std::size_t, double> lasting;
    for (const std::size_t i : cases) {
      const auto ratio = ratio_if_apart(iteration_times(shared[i]), iteration_times(own[i]));
      if (ratio && contains(sharing_, case_runs_[i]->device.key()) &&
          (trial == 0 || (gaps.contains(i) && (gaps[i] > 1) == (*ratio > 1))))
        lasting[i] = *ratio;
    }
    gaps = std::move(lasting);
    if (gaps.empty()) return std::nullopt;
  }
  const auto [index, ratio] = *gaps.begin();
  return fmt::format("{} takes {:.2f} times as long on buffers that both APIs share",
                     case_runs_[index]->spec.id, ratio);
}

}  // namespace

Sharing decide_on_sharing(SampleSource& source, PlacementSampler& sampler,
                          const CaseRuns& case_runs,
                          const std::function<void(CaseRun&)>& verify_again) {
  Sharing sharing;
  for (const CaseRun* case_run : case_runs) {
    const DeviceInfo& device = case_run->device;
    const auto is_beside = [&](const CaseRun* other) {
      return other->device.key() != device.key() && same_hardware(device, other->device);
    };
    if (device.kind == DeviceKind::gpu && std::ranges::any_of(case_runs, is_beside))
      add_unique(sharing.devices, device.key());
  }
  if (sharing.devices.empty()) return sharing;
  sharing.why_not = why_never_shared(case_runs, source);
  SharingTrial trial(source, sampler, case_runs, sharing.devices, verify_again);
  for (const PlacementSampler::Indices& cases : sampler.concurrent_sets()) {
    if (!sharing.why_not) sharing.why_not = trial.why_sharing_fails(cases);
  }
  return sharing;
}

}  // namespace twinkern
