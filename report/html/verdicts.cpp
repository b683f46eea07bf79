#include <fmt/core.h>

#include <algorithm>

#include "core/verify/mixed_precision.hpp"
#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"
#include "report/run/rank_series.hpp"

namespace twinkern::html {
namespace {

constexpr std::size_t most_ranges = 6;
constexpr std::size_t most_sentences = 4;
constexpr std::size_t most_reasons = 200;

using Pairs = std::vector<const Pair*>;

std::string tile(std::size_t count, const std::string& words, const std::string& style) {
  return element("div", fmt::format(R"(class="tile {}")", style),
                 text_in("b", "", with_commas(count)) + text_in("span", "", words));
}

std::string tiles_of(const Run& run) {
  const Cases& cases = run.index.cases();
  const auto count = [&](Status status) -> std::size_t {
    return std::ranges::count(cases, status, &CaseResult::status);
  };
  const std::size_t verified = std::ranges::count_if(cases, [](const CaseResult* each) {
    return each->time && each->verification && each->verification->passed();
  });
  std::string tiles = tile(verified, "of " + count_of(cases.size(), "case") + " verified",
                           verified == cases.size() ? "faster" : "none");
  if (count(Status::failed) > 0) tiles += tile(count(Status::failed), "failed", "failed");
  if (count(Status::ok) > verified)
    tiles += tile(count(Status::ok) - verified, "not verified", "slower");
  if (count(Status::skipped) > 0) tiles += tile(count(Status::skipped), "skipped", "none");
  // A run may time its cases again by another timer, which must not count them twice.
  std::map<Timer, std::map<std::string, std::size_t>> by_timer;
  for (const Family& family : run.families) {
    for (const Pair& pair : family.pairs) {
      const auto& time = pair.any().time;
      if (family.between_apis && pair.comparison != nullptr && time)
        ++by_timer[time->timer][outcome_of(pair, family).style];
    }
  }
  if (by_timer.empty()) return tiles;
  auto& [timer, pairs] = *by_timer.begin();
  const std::string by = by_timer.size() > 1 ? ", by " + name_of(timer) : "";
  for (const auto& [words, style] : std::vector<Outcome>{{"CUDA faster", "cuda"},
                                                         {"OpenCL faster", "opencl"},
                                                         {"same within 1%", "same"},
                                                         {"unclear", "unclear"}})
    tiles += tile(pairs[style], words + by, style);
  return tiles;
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

/// The range of the medians, where the verdict is that they differ.
std::string ratios_of(const Pairs& pairs) {
  const Comparison* first = pairs[0]->comparison;
  if (first == nullptr || verdict_tone(first->verdict) != Tone::notable) return "";
  const auto [least, most] =
      std::ranges::minmax(pairs, {}, [](const Pair* pair) { return pair->comparison->ratio; });
  const std::string low = format_ratio(least->comparison->ratio);
  const std::string high = format_ratio(most->comparison->ratio);
  return fmt::format(" (ratio {})", low == high ? low : low + " to " + high);
}

/// Neighbours along the axis with one outcome, where the rows form one short line.
std::vector<Pairs> ranges_of(const Family& family, Pairs pairs) {
  if (family.axis.empty() || family.varying.size() > 1) return {};
  std::ranges::stable_sort(pairs, {},
                           [&](const Pair* pair) { return number_of(pair->any(), family.axis); });
  std::vector<Pairs> ranges;
  for (const Pair* pair : pairs) {
    if (ranges.empty() ||
        outcome_of(*ranges.back()[0], family).words != outcome_of(*pair, family).words)
      ranges.emplace_back();
    ranges.back().push_back(pair);
  }
  return ranges.size() <= most_ranges ? ranges : std::vector<Pairs>();
}

std::string summary_of(const Family& family) {
  Pairs pairs;
  for (const Pair& pair : family.pairs) pairs.push_back(&pair);
  std::vector<Pairs> parts = ranges_of(family, pairs);
  const bool by_range = !parts.empty();
  if (!by_range)
    parts = group_by(pairs, [&](const Pair& pair) { return outcome_of(pair, family).words; });
  std::string strip;
  std::string words;
  for (const Pairs& part : parts) {
    const Outcome outcome = outcome_of(*part[0], family);
    std::string where =
        pairs.size() == 1 ? "" : fmt::format("in {} of {}", part.size(), pairs.size());
    if (by_range) {
      where = "at " + family.describe(*part[0]);
      if (part.size() > 1) where += " to " + part.back()->labels.at(family.axis);
    }
    strip +=
        element("i", fmt::format(R"(class="{}" style="flex:{}")", outcome.style, part.size()), "");
    words += element("span", "", badge(outcome) + ' ' + escape(where + ratios_of(part))) + ' ';
  }
  return element("div", R"(class="verdict")",
                 text_in("a", fmt::format(R"(href="#table-{}")", family.number), family.title) +
                     element("div", R"(class="strip")", strip) +
                     element("div", R"(class="words")", words));
}

std::string reasons_of(const Run& run, Status status) {
  Cases cases = run.index.cases();
  std::erase_if(cases, [&](const CaseResult* result) { return result->status != status; });
  std::string out;
  std::size_t shown = 0;
  for (const Cases& alike :
       group_by(cases, [](const CaseResult& result) { return result.reason.value_or(""); })) {
    if (++shown > most_reasons)
      return out + text_in("p", "", "The other reasons are behind their rows.");
    Strings ids;
    for (const CaseResult* result : alike) ids.push_back(result->id);
    out += element("details", status == Status::failed && shown <= 5 ? "open" : "",
                   element("summary", "",
                           badge({name_of(status), status == Status::failed ? "failed" : "none"}) +
                               ' ' + escape(some_of(ids, 4))) +
                       text_in("pre", "", trim(alike[0]->reason.value_or(""))));
  }
  return out;
}

}  // namespace

std::string verdicts_html(const Run& run) {
  std::string out = element("div", R"(class="tiles")", tiles_of(run)) + warnings_of(run);
  for (const bool between_apis : {true, false}) {
    std::string rows;
    for (const Family& family : run.families) {
      if (family.between_apis == between_apis) rows += summary_of(family) + '\n';
    }
    if (rows.empty()) continue;
    out += text_in("h4", "", between_apis ? "Between the APIs" : "Within each API") +
           element("div", R"(class="verdicts")", rows);
  }
  const auto& explanations = run.stored.results.explanations;
  if (!explanations.empty() && explanations.size() <= most_sentences) {
    out += text_in("h4", "", "Why");
    for (const Explanation& each : explanations) {
      out += element("p", "",
                     text_in("b", "", title_of(run.index.find(each.a)) + ". ") +
                         escape(with_micro(join(each.sentences, " "))));
    }
  }
  return out;
}

std::string problems_html(const Run& run) {
  return reasons_of(run, Status::failed) + reasons_of(run, Status::skipped);
}

}  // namespace twinkern::html
