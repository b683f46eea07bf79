#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"
#include "report/run/rank_series.hpp"

namespace twinkern::html {
namespace {

std::string joined(Strings parts) {
  std::erase(parts, "");
  return join(parts, ", ");
}

/// Gathers points into series, or, where there is no axis, into bars.
class Collector {
 public:
  explicit Collector(const Family& layout) : layout_(layout) {}

  void add(const CaseResult& result, const std::string& group, const std::string& api,
           const Estimate& value, const std::string& text) {
    const std::string name = joined({api_title(api), group});
    const auto x = number_of(result, layout_.axis);
    if (!x) {
      bars_.push_back({name, value, text, api});
      return;
    }
    const auto [place, is_new] = places_.try_emplace(name, series_.size());
    if (is_new) series_.push_back({group, api});
    const std::string where = layout_.axis + ' ' + param_of(result, layout_.axis);
    series_[place->second].points.push_back(
        {*x, value, false, with_micro(joined({name, where}) + ": " + text)});
  }

  std::string draw_as(PointChart chart) {
    chart.series = std::move(series_);
    if (layout_.axis.empty())
      return draw(BarChart{chart.title, chart.subtitle, chart.y, std::move(bars_)});
    return draw(std::move(chart));
  }

 private:
  const Family& layout_;
  std::unordered_map<std::string, std::size_t> places_;
  std::vector<Series> series_;
  std::vector<Bar> bars_;
};

/// A case's own values of the labels, where a row has those of both sides.
std::string setting_name(const CaseResult& result, const Family& layout) {
  Strings parts;
  for (const std::string& name : layout.varying) {
    if (name != layout.axis && result.params.contains(name))
      parts.push_back(name + ' ' + param_of(result, name));
  }
  return join(parts, ", ");
}

std::string subtitle_of(const Family& layout, const std::vector<Showing>& showings) {
  const std::string text =
      joined({showings.size() == 1 ? showings[0].run->name : "", join(layout.fixed, ", ")});
  return text.empty() ? text : text + ". ";
}

std::string time_chart(const Family& layout, const std::vector<Showing>& showings) {
  Collector collector(layout);
  Strings timers;
  Strings iterations;
  bool has_emulated = false;
  bool has_shared = false;
  bool is_comparable = true;
  for (const auto& [run, family] : showings) {
    for (const Pair& pair : family->pairs)
      is_comparable = is_comparable && (showings.size() > 1 || pair.no_verdict.empty());
    for (const CaseResult* result : family->cases()) {
      if (!result->time) continue;
      // Among devices, an emulator's line would be taken for one of them.
      if (is_emulated(*result) && showings.size() > 1) continue;
      has_emulated = has_emulated || is_emulated(*result);
      has_shared = has_shared || shares_devices(*result);
      const Timing& time = *result->time;
      add_unique(timers, name_of(time.timer));
      add_unique(iterations, time.iteration);
      const std::string name =
          joined({showings.size() > 1 ? run->name : "", setting_name(*result, layout)});
      collector.add(*result, name, result->api, {time.median_s, time.low_s, time.high_s},
                    format_seconds(time.median_s));
    }
  }
  return collector.draw_as(
      {layout.title + (is_comparable ? ": time" : ": time, not comparable between the APIs"),
       fmt::format("{}Medians by {}, with 95% intervals.{}{}", subtitle_of(layout, showings),
                   join(timers, " and "),
                   has_emulated ? " Emulated times say nothing about a device." : "",
                   has_shared ? std::string(" ") + sharing_warning : ""),
       {layout.axis, Unit::count},
       {"one " + join(iterations, " or "), Unit::seconds}});
}

std::string ratio_chart(const Family& layout, const std::vector<Showing>& showings) {
  Collector collector(layout);
  for (const auto& [run, family] : showings) {
    for (const Pair& pair : family->pairs) {
      const Comparison* ratio = pair.comparison;
      if (ratio == nullptr) continue;
      const std::vector<Cell> cells = comparison_cells(ratio);
      collector.add(pair.any(),
                    joined({showings.size() > 1 ? run->name : "",
                            layout.between_apis ? layout.describe(pair, {layout.axis})
                                                : setting_name(pair.any(), layout)}),
                    layout.between_apis ? "" : pair.any().api,
                    {ratio->ratio, ratio->low, ratio->high},
                    fmt::format("{} ({}), {}", cells[0].text, cells[1].text,
                                outcome_of(pair, *family).words));
    }
  }
  const auto& [a, b] = layout.names;
  return collector.draw_as(
      {.title = layout.title + ": ratio",
       .subtitle = subtitle_of(layout, showings) + "Paired samples, with 95% intervals.",
       .x = {layout.axis, Unit::count},
       .y = {fmt::format("time of {} over {}", a, b), Unit::ratio},
       .below = a,
       .above = b});
}

}  // namespace

std::string family_charts(const Family& layout, const std::vector<Showing>& showings) {
  const std::string charts =
      (layout.between_apis ? time_chart(layout, showings) : "") + ratio_chart(layout, showings);
  return charts.empty() ? "" : element("div", R"(class="charts")", charts);
}

}  // namespace twinkern::html
