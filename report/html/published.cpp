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

Series& series_in(PointChart& chart, const std::string& group, const std::string& api) {
  const auto found = std::ranges::find_if(
      chart.series, [&](const Series& each) { return each.group == group && each.api == api; });
  return found != chart.series.end() ? *found : chart.series.emplace_back(Series{group, api});
}

void add_published(PointChart& times, PointChart& ratios, const Subject& subject) {
  std::map<std::int64_t, std::map<std::string, double>> by_size;
  for (const PublishedTimes* each : subject) {
    for (std::size_t i = 0; i < each->sizes.size(); ++i) {
      const double time_s = each->times_s.at(i);
      if (!(time_s > 0)) continue;
      by_size[each->sizes[i]][each->api] = time_s;
      series_in(times, "published", each->api)
          .points.push_back({static_cast<double>(each->sizes[i]), {time_s, time_s, time_s}});
    }
  }
  for (const auto& [size, of_api] : by_size) {
    if (!of_api.contains("cuda") || !of_api.contains("opencl")) continue;
    const double ratio = of_api.at("cuda") / of_api.at("opencl");
    series_in(ratios, "published", "")
        .points.push_back({static_cast<double>(size), {ratio, ratio, ratio}});
  }
}

void add_measured(PointChart& times, PointChart& ratios, const PublishedTimes& published,
                  const Family& family) {
  const CaseResult& first = family.pairs.at(0).any();
  if (!family.between_apis || first.workload != published.workload ||
      first.variant != published.variant || param_of(first, "precision") != published.precision ||
      first.params.contains("cache"))
    return;
  for (const Pair& pair : family.pairs) {
    const auto size = number_of(pair.any(), "size");
    std::string group;
    for (const CaseResult* side : pair.sides) {
      if (!size || side == nullptr || !side->time || is_emulated(*side)) continue;
      const Timing& time = *side->time;
      const std::string setting = family.describe(pair, {"size"});
      group = "here, by " + name_of(time.timer) + (setting.empty() ? "" : ", " + setting);
      series_in(times, group, side->api)
          .points.push_back({*size, {time.median_s, time.low_s, time.high_s}});
    }
    if (const Comparison* ratio = pair.comparison; ratio != nullptr && size)
      series_in(ratios, group, "")
          .points.push_back({*size, {ratio->ratio, ratio->low, ratio->high}});
  }
}

std::string charts_of(const Subject& subject, const Publication& publication, const Run& run) {
  const std::string title = subject_of(*subject[0]) + ": published and measured ";
  const std::string subtitle =
      fmt::format("Here: {}. Published, without intervals: {}.", run.name, publication.hardware);
  PointChart times{title + "time", subtitle, {"size", Unit::count}, {"time", Unit::seconds}};
  PointChart ratios{.title = title + "ratio",
                    .subtitle = subtitle,
                    .x = times.x,
                    .y = {"time of CUDA over OpenCL", Unit::ratio},
                    .below = "CUDA",
                    .above = "OpenCL"};
  add_published(times, ratios, subject);
  for (const Family& family : run.families) add_measured(times, ratios, *subject[0], family);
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
