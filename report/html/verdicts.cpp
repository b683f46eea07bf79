#include <fmt/core.h>

#include <algorithm>

#include "core/verify/mixed_precision.hpp"
#include "report/answer/answer.hpp"
#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/report.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"
#include "report/run/rank_series.hpp"

namespace twinkern::html {
namespace {

constexpr std::size_t most_sentences = 4;
constexpr std::size_t most_reasons = 200;

std::string tile(std::size_t count, const std::string& words, const std::string& style) {
  return element("div", fmt::format(R"(class="tile {}")", style),
                 text_in("b", "", with_commas(count)) + text_in("span", "", words));
}

std::string status_tiles(const Run& run) {
  const Cases& cases = run.index.cases();
  const auto count = [&](Status status) -> std::size_t {
    return std::ranges::count(cases, status, &CaseResult::status);
  };
  const std::size_t verified = std::ranges::count_if(cases, [](const CaseResult* each) {
    return (each->time || each->time_withheld) && each->verification &&
           each->verification->passed();
  });
  const std::size_t withheld = std::ranges::count(cases, true, &CaseResult::time_withheld);
  std::string tiles = tile(verified, "of " + count_of(cases.size(), "case") + " verified",
                           verified == cases.size() ? "faster" : "none");
  if (count(Status::failed) > 0) {
    tiles += element(
        "a", R"(class="tile failed" href="#problems")",
        text_in("b", "", with_commas(count(Status::failed))) + "<span>failed: see why</span>");
  }
  if (count(Status::ok) + withheld > verified)
    tiles += tile(count(Status::ok) + withheld - verified, "not verified", "slower");
  if (withheld > 0) tiles += tile(withheld, "with the time withheld", "none");
  if (count(Status::skipped) > withheld)
    tiles += tile(count(Status::skipped) - withheld, "skipped", "none");
  return tiles;
}

/// Gives the outcomes in which one side of the family's rows is faster, as their tiles word them.
std::array<Outcome, 2> decided_outcomes(const Family& family, const ContenderMarks& marks) {
  if (family.kind == FamilyKind::against_reference)
    return {{{"faster than the reference", "faster"}, {"slower than the reference", "slower"}}};
  const auto& [a, b] = family.names;
  return {{{a + " faster", tone_class(marks(a))}, {b + " faster", tone_class(marks(b))}}};
}

/// A tally counts every comparison that the list of verdicts shows between the contenders.
struct VerdictTally {
  std::vector<Outcome> outcomes;
  std::map<std::string, std::size_t> by_style;
  std::map<Timer, std::size_t> by_timer;
  std::size_t against_stand_in = 0;
  std::size_t without_verdict = 0;

  void add(const Family& family, const ContenderMarks& marks) {
    bool is_judged = false;
    for (const Pair& pair : family.pairs) {
      const auto& time = pair.any().time;
      if (!time || (pair.comparison == nullptr && pair.no_verdict.empty())) continue;
      ++by_timer[time->timer];
      if (pair.comparison == nullptr) {
        ++without_verdict;
      } else if (pair.names[1] != family.names[1]) {
        // A ratio to a stand-in says nothing about the reference.
        ++against_stand_in;
      } else {
        ++by_style[pair.outcome.style];
        is_judged = true;
      }
    }
    if (is_judged) std::ranges::copy(decided_outcomes(family, marks), std::back_inserter(outcomes));
  }
};

std::string verdict_tiles(VerdictTally tally) {
  if (!tally.outcomes.empty())
    tally.outcomes.insert(tally.outcomes.end(),
                          {{"same within 1%", "same"}, {"unclear", "unclear"}});
  std::string tiles;
  for (const std::vector<Outcome>& alike : group_by(tally.outcomes, &Outcome::style))
    tiles += tile(tally.by_style[alike[0].style], alike[0].words, alike[0].style);
  if (tally.against_stand_in > 0)
    tiles += tile(tally.against_stand_in, "compared with a stand-in for the reference", "none");
  if (tally.without_verdict > 0) tiles += tile(tally.without_verdict, "without a verdict", "none");
  return tiles;
}

/// A run may time one problem by two timers, which then counts twice, as it does in the list.
std::string timers_counted(const VerdictTally& tally, const Run& run) {
  if (tally.by_timer.size() < 2) return "";
  std::size_t total = 0;
  Strings parts;
  for (const auto& [timer, count] : tally.by_timer) {
    total += count;
    parts.push_back(with_commas(count) + " by " + timer_words(timer));
  }
  return text_in(
      "p", R"(class="quiet")",
      fmt::format("The tiles count all {} between the {}s: {}.", count_of(total, "comparison"),
                  contender_noun(run.index.cases()), join(parts, " and ")));
}

std::string verdict_list(const Run& run, bool of_main_tables) {
  std::string lines;
  for (const Family& family : run.families) {
    if (of_main_tables ? family.is_main() : family.kind == FamilyKind::within_contender)
      lines += verdict_lines(family, run);
  }
  if (lines.empty()) return "";
  const std::string noun = contender_noun(run.index.cases());
  return text_in("h4", "", of_main_tables ? "Between the " + noun + 's' : "Within each " + noun) +
         element("div", R"(class="verdicts")", lines);
}

std::string warnings_of(const Run& run) {
  Strings warnings;
  if (!run.stored.results.complete)
    warnings.emplace_back("Incomplete: the run was stopped before its last case.");
  if (std::ranges::any_of(run.index.cases(),
                          [](const CaseResult* each) { return shares_devices(*each); }))
    warnings.emplace_back(sharing_warning);
  for (const CaseResult* result : run.index.cases()) {
    if (result->unverified && warnings.size() < most_reasons)
      add_unique(warnings,
                 fmt::format("{} is not verified: {}.", result->workload, *result->unverified));
  }
  for (const std::string& sentence : mixed_precisions(run.stored.results))
    warnings.push_back(sentence);
  for (const Family& family : run.families) {
    for (const Pair& pair : family.pairs) {
      if (!pair.no_verdict.empty())
        add_unique(warnings, "Some times have no verdict: " + pair.no_verdict + '.');
    }
  }
  for (const Flag flag : {Flag::clock_dropped, Flag::above_ceiling}) {
    const auto count = std::ranges::count_if(run.index.cases(), [&](const CaseResult* each) {
      return std::ranges::count(each->flags, flag) > 0;
    });
    if (count > 0) {
      warnings.push_back(fmt::format("In {}, marked {}, {}", count_of(count, "case"),
                                     flag_mark(flag), flag_meaning(flag)));
    }
  }
  std::string out;
  for (const std::string& warning : warnings) out += text_in("p", R"(class="warning")", warning);
  return out;
}

std::string against_html(const Run& run) {
  const std::optional<Against>& against = run.stored.results.against;
  if (!against) return "";
  return text_in("p", against->outcome == AgainstOutcome::passed ? "" : R"(class="warning")",
                 against_conclusion(*against));
}

}  // namespace

std::string verdicts_html(const Run& run) {
  VerdictTally tally;
  for (const Family& family : run.families) {
    if (family.is_main()) tally.add(family, run.marks);
  }
  std::string out = text_in("p", "", join(correctness_sentences(run.index), " ")) +
                    element("div", R"(class="tiles")", status_tiles(run) + verdict_tiles(tally)) +
                    timers_counted(tally, run) + against_html(run) + warnings_of(run) +
                    verdict_list(run, true) + verdict_list(run, false);
  const auto& explanations = run.stored.results.explanations;
  if (!explanations.empty() && explanations.size() <= most_sentences) {
    out += text_in("h4", "", "Why");
    for (const Explanation& each : explanations) {
      out += element("p", "", text_in("b", "", explanation_subject(each, run.index))) +
             conclusion_html(each);
    }
  }
  return out;
}

}  // namespace twinkern::html
