#include "runner/explain/conclusion.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/analysis/gap_decomposition.hpp"
#include "core/results/remedy_text.hpp"
#include "core/system/files.hpp"
#include "ptx_tools/parse/names.hpp"

namespace twinkern {
namespace {

constexpr std::size_t most_conclusion_lines = 8;
constexpr std::size_t conclusion_width = 100;
/// A share of the gap that is smaller than this gets no line.
constexpr double least_told_share = 0.1;

/// A Point is given in full where there is room, or else in brief, or else not at all.
struct Point {
  int priority = 0;  ///< The lowest number gets its room first.
  Strings full;
  Strings brief{};
};

Strings wrapped_lines(const Strings& paragraphs) {
  const std::string indent = "   ";
  Strings lines;
  for (std::string rest : paragraphs) {
    while (rest.size() > conclusion_width) {
      const std::size_t end = rest.rfind(' ', conclusion_width);
      if (end == std::string::npos || end <= indent.size()) break;
      lines.push_back(rest.substr(0, end));
      rest = trim(rest.substr(end)).insert(0, indent);
    }
    lines.push_back(rest);
  }
  return lines;
}

Strings fit_points(const std::vector<Point>& points) {
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return points[i].priority; });
  std::vector<Strings> chosen(points.size());
  std::size_t used = 0;
  const auto offer = [&](std::size_t i, const Strings& text) {
    Strings lines = wrapped_lines(text);
    if (used - chosen[i].size() + lines.size() > most_conclusion_lines) return;
    used += lines.size() - chosen[i].size();
    chosen[i] = std::move(lines);
  };
  for (const std::size_t i : order)
    offer(i, points[i].brief.empty() || points[i].priority <= 1 ? points[i].full : points[i].brief);
  for (const std::size_t i : order) offer(i, points[i].full);
  Strings all;
  for (const Strings& lines : chosen) all.insert(all.end(), lines.begin(), lines.end());
  return all;
}

struct GapKernel {
  std::string name;  ///< The name is that of the slower side's kernel.
  double share = 0;
};

/// Finds the kernel of a sequence whose time most exceeds its twin's.
std::optional<GapKernel> kernel_with_gap(const Explanation& explanation, const CaseResult& a,
                                         const CaseResult& b, bool is_a_slower) {
  std::optional<GapKernel> most;
  double all_s = 0;
  for (const KernelGap& kernel : kernel_gaps(explanation, a, b)) {
    const double excess_s = is_a_slower ? kernel.gap_s : -kernel.gap_s;
    all_s += std::max(excess_s, 0.0);
    if (excess_s > (most ? most->share : 0))
      most = {is_a_slower ? kernel.in_a : kernel.in_b, excess_s};
  }
  if (most) most->share /= all_s;
  return most;
}

std::string heaviest_lines(const CaseResult& slower, const std::optional<GapKernel>& holder) {
  const std::optional<Profile>& profile = slower.profile;
  if (!profile || profile->kernels.empty()) return "";
  const auto weight_of = [&](const KernelProfile& each) {
    return std::pair(holder && holder->name == each.name, each.weight(profile->has_samples()));
  };
  const KernelProfile& kernel = *std::ranges::max_element(profile->kernels, {}, weight_of);
  Strings lines;
  for (const LineProfile& line : kernel.lines) {
    if (lines.size() == 3 || line.line == 0 || line.weight(profile->has_samples()) == 0) continue;
    lines.push_back(
        fmt::format("{}:{} ({})", Path(line.file).filename().string(), line.line,
                    format_share(static_cast<double>(line.weight(profile->has_samples())) /
                                 static_cast<double>(weight_of(kernel).second))));
  }
  if (lines.empty()) return "";
  return fmt::format(" Most {} are at {}.", profile->has_samples() ? "samples" : "instructions",
                     join(lines, ", "));
}

Point remedy_point(const Remedy& remedy, std::size_t number) {
  const std::string head = fmt::format("{}. {}  ", number, short_place(remedy));
  const std::string when =
      remedy.after.empty() ? "Tried" : "Tried after " + join(remedy.after, " and ");
  return {
      number == 1 ? 1 : static_cast<int>(2 * number),
      {head + remedy.cause, fmt::format("   {} {}: {}", remedy.change, when, trial_text(remedy))},
      {fmt::format("{}{} Closes {}{}.", head, remedy.change, format_share(remedy.closes),
                   remedy.same_output ? "" : ", and changes the output")}};
}

void add_dismissed(std::vector<Point>& points, const Explanation& explanation) {
  const auto titles_with = [&](Dismissal outcome) {
    Strings titles;
    for (const DismissedKind& kind : explanation.dismissed) {
      if (kind.outcome == outcome) titles.push_back(kind.title);
    }
    return titles;
  };
  if (const Strings idle = titles_with(Dismissal::no_effect); !idle.empty()) {
    const auto line_of = [&](std::size_t most) {
      return "Tried, with no gain: " + some_of(idle, most) + '.';
    };
    std::size_t most = idle.size();
    while (most > 1 && line_of(most).size() > conclusion_width) --most;
    points.push_back({5, {line_of(most)}});
  }
  if (const Strings both = titles_with(Dismissal::helps_both); !both.empty())
    points.push_back({7, {"Both sides gain alike from: " + join(both, ", ") + '.'}});
  if (const Strings untried = titles_with(Dismissal::untried); !untried.empty())
    points.push_back({6, {"Not tried to the end: " + some_of(untried, 3) + '.'}});
}

void add_traced_gap(std::vector<Point>& points, const Explanation& explanation,
                    const MeasuredGap& gap, const CaseResult& a, const CaseResult& b) {
  const CaseResult& slower = gap.is_a_slower ? a : b;
  const double explained = explanation.explained.value_or(0);
  std::string headline =
      fmt::format("{} is {} slower", contender_title(slower), format_gap(gap.size.median));
  if (slower.contender_place > 0) headline += " than " + contender_title(gap.is_a_slower ? b : a);
  const std::optional<GapKernel> holder = kernel_with_gap(explanation, a, b, gap.is_a_slower);
  if (holder && holder->share > 0.5)
    headline += ", most of it in " + ptx::source_name(holder->name);
  if (!explanation.explained) {
    std::string why = "No experiment has traced it to a line.";
    if (gap.size.median < least_traced_gap) why = "That is too little to trace to a line.";
    if (!explanation.given_up.empty())
      why = fmt::format("The experiments were given up: {:.300}.", explanation.given_up);
    points.push_back({0, {headline + ". " + why}});
    return;
  }
  points.push_back(
      {0, {fmt::format("{}. {} of the gap is explained.", headline, format_share(explained))}});
  for (std::size_t i = 0; i < explanation.remedies.size(); ++i)
    points.push_back(remedy_point(explanation.remedies[i], i + 1));
  if (const auto& together = explanation.together;
      together && together->closes > explanation.remedies.at(0).closes + least_told_share / 2) {
    points.push_back({4,
                      {"Together: " + trial_text(*together)},
                      {fmt::format("Together they close {}.", format_share(together->closes))}});
  }
  if (gap.runtime_share >= least_told_share) {
    points.push_back(
        {3,
         {fmt::format(
             "{} of the gap lies in {}'s runtime, where the same machine code takes longer.",
             format_share(gap.runtime_share), api_title(slower.api))}});
  }
  add_dismissed(points, explanation);
  if (explained > 1 - least_told_share) return;
  const bool is_cut_short =
      std::ranges::count(explanation.dismissed, Dismissal::untried, &DismissedKind::outcome) > 0;
  const std::string rest =
      fmt::format("No experiment{} explains {}.", is_cut_short ? " that was finished" : "",
                  explained < 0.005 ? "it" : "the other " + format_share(1 - explained));
  points.push_back({2, {rest + heaviest_lines(slower, holder)}});
}

void add_untested(std::vector<Point>& points, const Explanation& explanation, const CaseResult& a,
                  const CaseResult& b) {
  points.push_back({0,
                    {fmt::format("The gap is not measured: {}.",
                                 split(explanation.missing.value_or(""), '\n').at(0))}});
  const auto is_counted = [](const CaseResult& side) {
    return side.profile && !side.profile->kernels.empty();
  };
  if (explanation.suspects.empty()) {
    if (is_counted(a) && is_counted(b))
      points.push_back({0, {"The executed instructions point to no suspect."}});
    return;
  }
  points.push_back({0, {"These suspects are untested, and rest on executed instructions alone:"}});
  for (std::size_t i = 0; i < explanation.suspects.size(); ++i) {
    const Suspect& suspect = explanation.suspects[i];
    const std::string head =
        fmt::format("{}. {}, {}  ", i + 1, api_title(suspect.contender), short_place(suspect));
    points.push_back({static_cast<int>(i + 1),
                      {head + suspect.cause, "   " + suspect.change},
                      {head + suspect.cause}});
  }
}

}  // namespace

std::optional<MeasuredGap> measured_gap(const Explanation& explanation) {
  const std::optional<GapDecomposition>& split = explanation.main_split();
  const Verdict verdict = split ? judge(split->gap, *split) : Verdict::unclear;
  if (!split || (verdict != Verdict::slower && verdict != Verdict::faster)) return std::nullopt;
  const bool is_a_slower = verdict == Verdict::slower;
  const auto size_at = [&](double gap_s) {
    return is_a_slower ? gap_s / split->b_s : -gap_s / (split->b_s + gap_s);
  };
  const auto [low, high] = std::minmax({size_at(split->gap.low_s), size_at(split->gap.high_s)});
  MeasuredGap gap{is_a_slower, {size_at(split->gap.mean_s), low, high}};
  // Without the assembler's part, the runtime's holds a difference in machine code too.
  if (split->assembler && split->runtime && judge(*split->runtime, *split) == verdict)
    gap.runtime_share = std::min(split->runtime->mean_s / split->gap.mean_s, 1.0);
  return gap;
}

double explained_share(const Explanation& explanation, const MeasuredGap& gap) {
  double closed = explanation.together ? explanation.together->closes : 0;
  for (const Remedy& remedy : explanation.remedies) closed = std::max(closed, remedy.closes);
  return std::clamp(closed + gap.runtime_share, 0.0, 1.0);
}

std::string patched_remedies(const Explanation& explanation) {
  Strings numbers;
  for (std::size_t i = 0; i < explanation.remedies.size(); ++i) {
    if (explanation.patched && contains(explanation.patched->kinds, explanation.remedies[i].kind))
      numbers.push_back(std::to_string(i + 1));
  }
  return (numbers.size() == 1 ? "remedy " : "remedies ") + in_words(numbers);
}

Strings conclusion_of(const Explanation& explanation, const CaseResult& a, const CaseResult& b) {
  std::vector<Point> points;
  const std::optional<GapDecomposition>& split = explanation.main_split();
  if (const std::optional<MeasuredGap> gap = measured_gap(explanation)) {
    add_traced_gap(points, explanation, *gap, a, b);
  } else if (split) {
    points.push_back(
        {0,
         {fmt::format(
             fmt::runtime(
                 split->cause == Cause::none
                     ? "There is no gap to explain: {}'s time differs from {}'s by {}."
                     : "It is unclear whether there is a gap: {}'s time differs from {}'s by {}. "
                       "A larger --budget narrows that."),
             contender_title(a), contender_title(b), with_interval(split->gap, *split))}});
  } else {
    add_untested(points, explanation, a, b);
  }
  if (const auto& wall = explanation.wall;
      explanation.device && wall && wall->cause == Cause::launch) {
    points.push_back(
        {3,
         {fmt::format(
             "By the host's clock {} is the slower, mainly since its launches cost the host more.",
             contender_title(wall->gap.mean_s > 0 ? a : b))}});
  }
  return fit_points(points);
}

}  // namespace twinkern
