#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"

namespace twinkern::html {
namespace {

bool is_rate(double rate) { return rate > 1e-30 && rate < 1e30; }

/// Gives the roof's two lines: the slope of the copy ceiling, and the flat of the FMA ceiling.
std::vector<Guide> roof_of(double copy, double peak, double least, double most) {
  const double ridge = peak / copy;
  const double start = std::min(least, ridge) / 4;
  const double end = std::max(most, ridge) * 8;
  return {{"", {{start, start * copy}, {ridge, peak}}},
          {fmt::format("copy {:.0f} GB/s; FMA {:.0f} GFLOP/s", copy, peak),
           {{ridge, peak}, {end, peak}}}};
}

std::string roofline_chart(const Cases& cases, const Ceilings& ceilings, const Run& run) {
  const CaseResult& first = *cases[0];
  const std::string precision = param_of(first, "precision");
  PointChart chart{.title = "Roofline, " + precision,
                   .subtitle = first.device ? first.device->name : "",
                   .x = {"operations a byte"},
                   .y = {"GFLOP/s"},
                   .joined = false,
                   .hollow = "fits in the cache",
                   .colours_contenders = std::ranges::all_of(cases, [&](const CaseResult* each) {
                     return run.index.uses_reference(*each);
                   })};
  std::unordered_map<std::string, std::size_t> places;
  std::vector<double> intensities;
  for (const CaseResult* result : cases) {
    const Metrics metrics = result->metrics.value_or(Metrics());
    const double rate = metrics.gflop_per_s;
    const std::string group = result->workload + ' ' + result->variant;
    const auto [place, is_new] =
        places.try_emplace(group + '\n' + result->contender, chart.series.size());
    if (is_new) chart.series.push_back({group, run.marks(*result)});
    intensities.push_back(rate / metrics.gb_per_s * static_cast<double>(metrics.fused.value_or(1)));
    chart.series[place->second].points.push_back(
        {intensities.back(),
         {rate, rate, rate},
         std::ranges::count(result->flags, Flag::fits_in_cache) > 0,
         fmt::format("{}: {:.4g} GFLOP/s, {:.4g} GB/s", result->id, rate, metrics.gb_per_s)});
  }
  const double peak = precision == "f32" ? ceilings.f32_gflop_per_s : ceilings.f64_gflop_per_s;
  if (is_rate(peak) && is_rate(ceilings.copy_gb_per_s)) {
    const auto [least, most] = std::ranges::minmax(intensities);
    chart.guides = roof_of(ceilings.copy_gb_per_s, peak, least, most);
    chart.subtitle += ". The roof was measured in this run.";
  } else {
    chart.subtitle += ". This run measured no roof.";
  }
  return draw(std::move(chart));
}

std::string ceilings_key(const CaseResult& result) {
  return result.device && !is_baseline(result.api) ? result.device->key() : result.api;
}

}  // namespace

std::string roofline_html(const Run& run) {
  const Machine& machine = run.stored.results.machine;
  Cases cases = run.index.cases();
  std::erase_if(cases, [](const CaseResult* each) {
    return !each->time || !each->metrics || is_emulated(*each) || each->breakdown ||
           !is_rate(each->metrics->gb_per_s) || !is_rate(each->metrics->gflop_per_s);
  });
  const bool one_card = is_one_card(machine);
  std::string charts;
  for (const Cases& alike : group_by(cases, [&](const CaseResult& result) {
         return param_of(result, "precision") + (one_card ? "" : ceilings_key(result));
       })) {
    const auto measured = machine.ceilings.find(ceilings_key(*alike[0]));
    charts += roofline_chart(
        alike, measured == machine.ceilings.end() ? Ceilings() : measured->second, run);
  }
  if (charts.empty()) return "";
  return text_in("p", "",
                 "Each point is a case, at the fewest bytes and operations that it declares for an "
                 "iteration; fused steps share their bytes. Emulated cases, those distributed over "
                 "ranks "
                 "and those that declare none have no point.") +
         element("div", R"(class="charts")", charts);
}

}  // namespace twinkern::html
