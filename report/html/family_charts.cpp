#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"
#include "report/run/rank_series.hpp"
#include "report/run/twin_sets.hpp"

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

  void add(const CaseResult& result, const std::string& group, const Mark& mark,
           const Estimate& value, const std::string& text) {
    const std::string name = joined({mark.name, group});
    const auto x = number_of(result, layout_.axis);
    if (!x) {
      bars_.push_back({name, value, text, mark});
      return;
    }
    const auto [place, is_new] = places_.try_emplace(name, series_.size());
    if (is_new) series_.push_back({group, mark});
    const std::string where = layout_.axis + ' ' + param_of(result, layout_.axis);
    series_[place->second].points.push_back(
        {*x, value, false, with_micro(joined({name, where}) + ": " + text)});
  }

  std::string draw_as(PointChart chart) {
    chart.series = std::move(series_);
    chart.colours_contenders = layout_.kind == FamilyKind::against_reference;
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

/// Names a case by its own values of the labels, since a row's labels hold those of both sides.
std::string setting_name(const CaseResult& result, const Family& layout) {
  Strings parts;
  for (const std::string& name : layout.varying) {
    if (name != layout.axis && result.params.contains(name))
      parts.push_back(name + ' ' + param_of(result, name));
  }
  return join(parts, ", ");
}

std::string subtitle_of(const Family& layout, const std::vector<RunFamily>& run_families) {
  const std::string text =
      joined({run_families.size() == 1 ? run_families[0].run->name : "", join(layout.fixed, ", ")});
  return text.empty() ? text : text + ". ";
}

/// Contenders on different devices are named with them, since their times have no verdict.
Mark time_mark(const CaseResult& result, const Run& run, bool names_device) {
  Mark mark = run.marks(result);
  if (names_device) mark.name += " on " + device_cell(result).text;
  return mark;
}

std::string time_title(const Family& layout, const std::vector<RunFamily>& run_families) {
  const auto lacks_verdict = [](const Pair& pair) { return !pair.no_verdict.empty(); };
  if (run_families.size() > 1 || std::ranges::none_of(layout.pairs, lacks_verdict))
    return layout.title + ": time";
  const bool has_ratio = layout.kind == FamilyKind::against_reference &&
                         std::ranges::any_of(layout.pairs, [](const Pair& pair) {
                           return pair.comparison != nullptr;
                         });
  return fmt::format("{}: time, not {}comparable between the {}s", layout.title,
                     has_ratio ? "all " : "", contender_noun(layout.cases()));
}

std::string time_chart(const Family& layout, const std::vector<RunFamily>& run_families) {
  Collector collector(layout);
  Strings timers;
  Strings iterations;
  bool has_emulated = false;
  bool has_shared = false;
  const bool names_devices = run_families.size() == 1 &&
                             layout.kind == FamilyKind::against_reference &&
                             spans_devices(layout.cases());
  for (const auto& [run, family] : run_families) {
    for (const CaseResult* result : family->cases()) {
      if (!result->time) continue;
      // Among devices, an emulator's line would be taken for one of them.
      if (is_emulated(*result) && run_families.size() > 1) continue;
      has_emulated = has_emulated || is_emulated(*result);
      has_shared = has_shared || shares_devices(*result);
      const Timing& time = *result->time;
      add_unique(timers, timer_words(time.timer));
      add_unique(iterations, time.iteration);
      const std::string name =
          joined({run_families.size() > 1 ? run->name : "", setting_name(*result, layout)});
      collector.add(*result, name, time_mark(*result, *run, names_devices),
                    {time.median_s, time.low_s, time.high_s}, format_seconds(time.median_s));
    }
  }
  return collector.draw_as(
      {time_title(layout, run_families),
       fmt::format("{}Medians by {}, with 95% intervals.{}{}", subtitle_of(layout, run_families),
                   join(timers, " and "),
                   has_emulated ? " Emulated times say nothing about a device." : "",
                   has_shared ? std::string(" ") + sharing_warning : ""),
       {layout.axis, Unit::count},
       {"one " + join(iterations, " or "), Unit::seconds}});
}

/// One axis can show ratios to only one denominator. That is the layout's second side, or where no
/// row has a ratio to it, as when the reference failed, that of the first row with any.
std::string denominator_of(const Family& layout) {
  std::string first;
  for (const Pair& pair : layout.pairs) {
    if (pair.comparison == nullptr) continue;
    if (pair.names[1] == layout.names[1]) return layout.names[1];
    if (first.empty()) first = pair.names[1];
  }
  return first;
}

void add_ratio(Collector& collector, const Pair& pair, const Family& layout, const Run& run,
               bool names_run) {
  const bool is_of_both = layout.kind == FamilyKind::side_by_side;
  const Comparison& ratio = *pair.comparison;
  const std::vector<Cell> cells = comparison_cells(&ratio);
  collector.add(pair.any(),
                joined({names_run ? run.name : "", is_of_both ? layout.describe(pair, {layout.axis})
                                                              : setting_name(pair.any(), layout)}),
                is_of_both ? Mark() : run.marks(pair.any()), {ratio.ratio, ratio.low, ratio.high},
                fmt::format("{} ({}), {}", cells[0].text, cells[1].text, pair.outcome.words));
}

std::string ratio_chart(const Family& layout, const std::vector<RunFamily>& run_families) {
  Collector collector(layout);
  const std::string& a = layout.names[0];
  const std::string b = denominator_of(layout);
  bool leaves_out = false;
  for (const auto& [run, family] : run_families) {
    for (const Pair& pair : family->pairs) {
      if (pair.comparison == nullptr) continue;
      if (pair.names[1] == b &&
          (layout.kind == FamilyKind::against_reference || pair.names[0] == a)) {
        add_ratio(collector, pair, layout, *run, run_families.size() > 1);
      } else {
        leaves_out = true;
      }
    }
  }
  // A longer title would reach past the axis, into the caption.
  constexpr std::size_t longest_axis_title = 28;
  const std::string axis = fmt::format("time of {} over {}", a, b);
  return collector.draw_as(
      {.title = layout.title + ": ratio",
       .subtitle = subtitle_of(layout, run_families) + "Paired samples, with 95% intervals." +
                   (leaves_out ? " The table also has ratios to others." : ""),
       .x = {layout.axis, Unit::count},
       .y = {axis.size() > longest_axis_title ? "ratio of the times" : axis, Unit::ratio},
       .below = a,
       .above = b});
}

}  // namespace

std::string family_charts(const Family& layout, const std::vector<RunFamily>& run_families) {
  const std::string charts = (layout.is_main() ? time_chart(layout, run_families) : "") +
                             ratio_chart(layout, run_families);
  return charts.empty() ? "" : element("div", R"(class="charts")", charts);
}

}  // namespace twinkern::html
