#include "runner/explain/version_runner.hpp"

#include <fmt/core.h>

#include "backends/binary_tools.hpp"
#include "ptx_tools/analysis/canonical.hpp"
#include "ptx_tools/parse/parser.hpp"
#include "runner/execute/measurement.hpp"
#include "runner/execute/placement_sampler.hpp"

namespace twinkern {
namespace {

constexpr std::size_t screening_rounds = 5;
/// An answer that moves by more than this share of its norm is another answer, and no trade.
constexpr double largest_trade = 0.01;
/// An edit can make a kernel that never ends, which must not take the whole --timeout to show.
constexpr double least_version_timeout_s = 20;
constexpr double iterations_in_version_timeout = 2000;
constexpr double measuring_budget_s = 2.5;

/// The key is equal for versions that the driver must make the same machine code and launches of.
std::string code_key(Side side, const CaseRun& case_run) {
  const CompileSettings& settings = case_run.spec.compile_settings;
  std::string code = settings.alteration.source.value_or("") +
                     join(settings.alteration.added_options, " ") +
                     join(settings.alteration.dropped_options, " ");
  if (const auto& compiled = case_run.compiled_case;
      compiled && compiled->ptx && compiled->executed) {
    code = ptx::canonical_form(ptx::parse(compiled->ptx->image)) +
           join(options_for_ptxas(compiled->ptx->options), " ");
  }
  return fmt::format("{} {} {}", static_cast<int>(side), format_dim(case_run.spec.setup.block),
                     content_hash(code));
}

}  // namespace

VersionRunner::VersionRunner(const ProfiledCase& slower, const ProfiledCase& faster,
                             WorkerClient& worker, const Activity& activity, double limit_s,
                             bool may_share_memory)
    : sides_{&slower, &faster},
      worker_(worker),
      activity_(activity),
      limit_s_(limit_s),
      may_share_memory_(may_share_memory) {
  for (const Side side : {Side::slower, Side::faster}) {
    const std::size_t number = built_.size();
    built_.push_back({side, sides_.at(number)->original, {number}});
    numbers_by_code_.emplace(code_key(side, built_.back().case_run), number);
  }
}

CaseRun VersionRunner::altered(Side side, const std::vector<KindChange>& changes) const {
  const ProfiledCase& profiled = *sides_.at(static_cast<std::size_t>(side));
  CaseRun case_run = profiled.original;
  CaseSpec& spec = case_run.spec;
  spec.id += fmt::format("/version={}", built_.size());
  const double iteration_s = profiled.original.result.time.value_or(Timing()).median_s;
  spec.timeout_s = std::min(spec.timeout_s, std::max(least_version_timeout_s,
                                                     iterations_in_version_timeout * iteration_s));
  Alteration& all = spec.compile_settings.alteration;
  for (const auto& [kind, change] : changes) {
    for (const std::string& option : change.alteration.added_options)
      add_unique(all.added_options, option);
    for (const std::string& option : change.alteration.dropped_options)
      add_unique(all.dropped_options, option);
    all.narrows_f64 = all.narrows_f64 || change.alteration.narrows_f64;
    spec.setup.block = change.block.value_or(spec.setup.block);
  }
  if (const source::Edits edits = edits_of(changes); !edits.empty())
    all.source =
        profiled.sources.program_with(edits, headers_.path() / std::to_string(built_.size()));
  return case_run;
}

void VersionRunner::require_originals() {
  if (built_[0].is_loaded) return;
  for (Built& each : built_) each.is_loaded = false;
  load_originals(worker_, {&built_[0].case_run, &built_[1].case_run});
  for (std::size_t side = 0; side < 2; ++side) {
    const CaseSpec& spec = built_[side].case_run.spec;
    for (int run = 0; spec.pair && run < 2; ++run)
      worker_.ask(spec, protocol::CompareWithOriginal{{}, true});
    built_[side].is_loaded = true;
  }
}

bool VersionRunner::try_step(Built& built, const std::function<void()>& step) {
  require_originals();
  worker_.forget_time(built.case_run.spec);
  try {
    if (attempt(built.case_run, step) == Outcome::worker_lost) built_[0].is_loaded = false;
  } catch (const InputError& error) {
    // The pair file may not allow for the changed block.
    built.case_run.end(Status::skipped, error.what());
  }
  if (built.case_run.live()) return true;
  built.version.fate = Version::Fate::does_not_run;
  built.version.reason = split(built.case_run.result.reason.value_or(""), '\n').at(0);
  return false;
}

void VersionRunner::compare_with_original(Built& built, bool may_change_answer) {
  const CaseSpec& spec = built.case_run.spec;
  const OutputChange output = built.version.output =
      worker_.ask(spec, protocol::CompareWithOriginal{});
  const bool is_close = output.typical <= largest_trade;
  if (output.is_same || !is_close) {
    built.is_verified = output.is_same;
  } else if (may_change_answer) {
    return;
  } else {
    const std::optional<Verification> verification = worker_.ask(spec, protocol::VerifyCase{});
    built.is_verified = verification && verification->passed();
  }
  if (*built.is_verified) return;
  built.version.fate = Version::Fate::changes_answer;
  built.version.reason =
      fmt::format("outputs change by up to {:.2g} of their largest value", output.largest);
}

void VersionRunner::compare_with_reference(Built& built) {
  const auto verify_and_hash = [&](const CaseSpec& spec) {
    worker_.ask(spec, protocol::VerifyCase{});
    return worker_.ask(spec, protocol::HashBuffers{});
  };
  const CaseSpec& spec = built.case_run.spec;
  const Verification now =
      worker_.ask(spec, protocol::VerifyCase{}).value_or(Verification{.error = 1});
  built.version.has_reference = true;
  built.version.output = {false, now.error, now.error};
  built.is_verified = now.passed();
  if (!now.passed()) {
    built.version.fate = Version::Fate::changes_answer;
    built.version.reason = "its error is " + now.in_unit(now.error);
  } else if (built.side == Side::slower &&
             now.error == sides_[0]->original.result.verification.value_or(Verification()).error) {
    const std::string hash = worker_.ask(spec, protocol::HashBuffers{});
    if (original_hash_.empty()) original_hash_ = verify_and_hash(built_[0].case_run.spec);
    built.version.output.is_same = hash == original_hash_;
  }
}

Version VersionRunner::build(Side side, const std::vector<KindChange>& changes) {
  Strings titles;
  for (const KindChange& each : changes) titles.push_back(each.kind->title);
  activity_("trying " + join(titles, " and "));
  require_originals();
  const std::size_t number = built_.size();
  try {
    built_.push_back({side, altered(side, changes), {number}});
  } catch (const CompileError& error) {
    return {number, Version::Fate::does_not_run, error.what()};
  }
  Built& built = built_.back();
  CaseRun& case_run = built.case_run;
  if (!try_step(built, [&] { case_run.compiled_case = compile_case(worker_, case_run); }))
    return built.version;
  const auto [known, is_new] = numbers_by_code_.try_emplace(code_key(side, case_run), number);
  if (!is_new) return built_[known->second].version;
  built.is_loaded = try_step(built, [&] {
    load_case(worker_, case_run);
    if (!case_run.spec.pair) return compare_with_reference(built);
    compare_with_original(built, std::ranges::any_of(changes, [](const KindChange& each) {
                            return each.kind->may_change_answer;
                          }));
  });
  return built.version;
}

bool VersionRunner::verify(std::size_t number) {
  Built& built = built_.at(number);
  if (built.is_verified) return *built.is_verified;
  activity_("verifying a change");
  built.is_verified = false;
  if (ready({number}).size() < 3) return false;
  try_step(built, [&] {
    const auto verification = worker_.ask(built.case_run.spec, protocol::VerifyCase{});
    built.is_verified = verification && verification->passed();
  });
  return *built.is_verified;
}

CaseRuns VersionRunner::ready(const std::vector<std::size_t>& numbers) {
  for (;;) {
    require_originals();
    CaseRuns case_runs{&built_[0].case_run, &built_[1].case_run};
    for (const std::size_t number : numbers) {
      Built& built = built_.at(number);
      if (!built_[0].is_loaded || !built.case_run.live() ||
          std::ranges::count(case_runs, &built.case_run) > 0)
        continue;
      if (!built.is_loaded)
        built.is_loaded = try_step(built, [&] { build_case(worker_, built.case_run); });
      if (built.is_loaded) case_runs.push_back(&built.case_run);
    }
    if (!built_[0].is_loaded) continue;
    // The versions share their buffers, in which one that went wrong may have left anything.
    for (const CaseRun* each : case_runs) {
      worker_.forget_time(each->spec);
      if (each->spec.pair || each == case_runs[0] || each == case_runs[1])
        worker_.ask(each->spec, protocol::ResetCase{});
    }
    return case_runs;
  }
}

void VersionRunner::recover() {
  for (const Built& original : {built_[0], built_[1]}) {
    if (!original.case_run.live()) throw Unsupported(original.case_run.result.reason.value_or(""));
  }
  built_[0].is_loaded = false;
}

std::map<std::size_t, double> VersionRunner::screen(const std::vector<std::size_t>& numbers) {
  std::map<std::size_t, double> ratios;
  for (const std::size_t number : numbers) ratios[number] = std::numeric_limits<double>::infinity();
  while (!numbers.empty()) {
    activity_(fmt::format("timing {} changes", numbers.size()));
    const CaseRuns case_runs = ready(numbers);
    SteadySampler steady(worker_);
    PlacementSampler sampler(worker_, steady, case_runs, [](CaseRun&) {});
    SampleTable table;
    try {
      sampler.warm_up();
      for (const auto& cases : sampler.concurrent_sets())
        sampler.take_rounds(cases, screening_rounds, false, table);
    } catch (const CaseEnded&) {
      recover();
      continue;
    } catch (const CardBusy&) {
      throw Unsupported("another program keeps using the card");
    }
    for (auto& [number, ratio] : ratios) {
      const auto found = std::ranges::find(case_runs, &built_[number].case_run);
      if (found == case_runs.end()) continue;
      ratio = paired_ratio(iteration_times(table.at(found - case_runs.begin())),
                           iteration_times(table.at(static_cast<std::size_t>(built_[number].side))))
                  .median;
    }
    break;
  }
  return ratios;
}

std::map<std::size_t, Timing> VersionRunner::measure(const std::vector<std::size_t>& numbers) {
  const CaseSpec& asked = sides_[0]->original.spec;
  for (;;) {
    activity_("timing the remedies");
    const CaseRuns case_runs = ready(numbers);
    for (CaseRun* each : case_runs) {
      each->spec.budget_s =
          std::min(asked.has_default_budget ? measuring_budget_s : 4 * asked.budget_s, limit_s_) /
          static_cast<double>(case_runs.size());
      each->spec.has_default_budget = false;
      each->spec.explained = !may_share_memory_;
    }
    if (!measure_together(worker_, case_runs, {[](CaseRun&) {}})) {
      recover();
      continue;
    }
    std::map<std::size_t, Timing> times;
    for (const Built& built : built_) {
      const std::optional<Timing>& time = built.case_run.result.time;
      if (time && std::ranges::count(case_runs, &built.case_run) > 0)
        times[built.version.number] = *time;
    }
    return times;
  }
}

}  // namespace twinkern
