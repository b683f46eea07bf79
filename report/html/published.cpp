#include <fmt/core.h>

#include <algorithm>

#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"
#include "report/run/findings.hpp"
#include "report/run/parts.hpp"

namespace twinkern::html {
namespace {

using Subject = std::vector<const PublishedTimes*>;

/// These are the titles of the two contenders whose times the chart of ratios divides.
using RatioSides = std::array<std::string, 2>;

Series& series_in(PointChart& chart, const std::string& group, const Mark& mark) {
  const auto found = std::ranges::find_if(
      chart.series, [&](const Series& each) { return each.group == group && each.mark == mark; });
  return found != chart.series.end() ? *found : chart.series.emplace_back(Series{group, mark});
}

bool measures(const Family& family, const PublishedTimes& published) {
  const CaseResult& first = family.pairs.at(0).any();
  return family.is_main() && first.workload == published.workload &&
         first.variant == published.variant &&
         param_of(first, "precision") == published.precision && !first.params.contains("cache");
}

/// The ratio is that of the first two published APIs, or else of the first two measured contenders.
RatioSides ratio_sides(const Subject& subject, const Run& run) {
  Strings titles;
  for (const PublishedTimes* each : subject) add_unique(titles, api_title(each->api));
  std::ranges::sort(titles, {}, [&](const std::string& title) { return run.marks(title); });
  for (const Family& family : run.families) {
    if (titles.size() > 1 || !measures(family, *subject[0])) continue;
    titles.clear();
    for (const CaseResult* each : one_of_each_contender(family.cases()))
      titles.push_back(contender_title(*each));
  }
  titles.resize(2);
  return {titles[0], titles[1]};
}

void add_published(PointChart& times, PointChart& ratios, const Subject& subject, const Run& run) {
  std::map<std::int64_t, std::map<std::string, double>> by_size;
  for (const PublishedTimes* each : subject) {
    const Mark mark = run.marks(api_title(each->api));
    for (std::size_t i = 0; i < each->sizes.size(); ++i) {
      const double time_s = each->times_s.at(i);
      if (!(time_s > 0)) continue;
      by_size[each->sizes[i]][mark.name] = time_s;
      series_in(times, "published", mark)
          .points.push_back({static_cast<double>(each->sizes[i]), {time_s, time_s, time_s}});
    }
  }
  for (const auto& [size, times_s] : by_size) {
    if (!times_s.contains(ratios.below) || !times_s.contains(ratios.above)) continue;
    const double ratio = times_s.at(ratios.below) / times_s.at(ratios.above);
    series_in(ratios, "published", {})
        .points.push_back({static_cast<double>(size), {ratio, ratio, ratio}});
  }
}

/// Gives the row's ratio in the chart's direction, or nothing where it is between other contenders.
std::optional<Comparison> charted_ratio(const Pair& pair, const PointChart& ratios) {
  if (pair.comparison == nullptr) return std::nullopt;
  if (pair.names == RatioSides{ratios.below, ratios.above}) return *pair.comparison;
  if (pair.names == RatioSides{ratios.above, ratios.below}) return reversed(*pair.comparison);
  return std::nullopt;
}

void add_measured(PointChart& times, PointChart& ratios, const Family& family, const Run& run) {
  const bool has_reference = family.kind == FamilyKind::against_reference;
  for (const Pair& pair : family.pairs) {
    const auto size = number_of(pair.any(), "size");
    if (!size) continue;
    const std::string setting = family.describe(pair, {"size", contender_noun({&pair.any()})});
    std::string group;
    for (const CaseResult* side : Cases{pair.sides[0], has_reference ? nullptr : pair.sides[1]}) {
      if (side == nullptr || !side->time || is_emulated(*side)) continue;
      const Timing& time = *side->time;
      group = "here, by " + timer_words(time.timer) + (setting.empty() ? "" : ", " + setting);
      series_in(times, group, run.marks(*side))
          .points.push_back({*size, {time.median_s, time.low_s, time.high_s}});
    }
    if (const auto ratio = charted_ratio(pair, ratios))
      series_in(ratios, group, {})
          .points.push_back({*size, {ratio->ratio, ratio->low, ratio->high}});
  }
}

std::string charts_of(const Subject& subject, const Publication& publication, const Run& run) {
  const std::string title = subject_of(*subject[0]) + ": published and measured ";
  const std::string subtitle =
      fmt::format("Here: {}. Published, without intervals: {}.", run.name, publication.hardware);
  PointChart times{title + "time", subtitle, {"size", Unit::count}, {"time", Unit::seconds}};
  const auto [a, b] = ratio_sides(subject, run);
  PointChart ratios{.title = title + "ratio",
                    .subtitle = subtitle,
                    .x = times.x,
                    .y = {fmt::format("time of {} over {}", a, b), Unit::ratio},
                    .below = a,
                    .above = b};
  add_published(times, ratios, subject, run);
  for (const Family& family : run.families) {
    if (measures(family, *subject[0])) add_measured(times, ratios, family, run);
  }
  // A chart must not name this run's device if it has no point from it.
  for (PointChart* chart : {&times, &ratios}) {
    if (std::ranges::all_of(chart->series,
                            [](const Series& each) { return each.group == "published"; })) {
      chart->title = subject_of(*subject[0]) + ": published, not measured here";
      chart->subtitle = publication.hardware;
    }
  }
  return element("div", R"(class="charts")", draw(std::move(times)) + draw(std::move(ratios)));
}

std::string findings_of(const Publication& publication, const Run& run) {
  constexpr std::array styles{"faster", "same", "slower", "unclear", "none"};
  std::string rows;
  for (const Finding& finding : publication.findings) {
    const Ruling ruling = rule_on(finding, run.index);
    const Outcome outcome{name_of(ruling.standing),
                          styles.at(static_cast<std::size_t>(ruling.standing))};
    rows += element("tr", "",
                    text_in("td", R"(class="l prose")", finding.claim) +
                        element("td", R"(class="l")", badge(outcome)) +
                        text_in("td", R"(class="l prose")", ruling.evidence));
  }
  if (rows.empty()) return "";
  return table_html(
      {{"its finding", Align::left}, {"on this run", Align::left}, {"evidence", Align::left}},
      rows);
}

}  // namespace

std::string published_html(const Run& run) {
  const auto& study = run.stored.results.study;
  if (!study || !study->published) return "";
  const Publication& publication = *study->published;
  std::string out =
      text_in("p", "", describe_publication(publication)) + findings_of(publication, run);
  Subject all;
  for (const PublishedTimes& times : publication.times) all.push_back(&times);
  for (const Subject& subject : group_by(all, subject_of)) {
    const std::string name = subject_of(*subject[0]);
    const bool has_curve = std::ranges::any_of(
        subject, [](const PublishedTimes* each) { return each->sizes.size() > 1; });
    out += element("article", "",
                   text_in("h3", "", name + ": published and measured") +
                       (has_curve ? charts_of(subject, publication, run) : "") +
                       to_html(published_notes(publication, name)) +
                       to_html({published_table(publication, name, run.index)}));
  }
  return out;
}

}  // namespace twinkern::html
