#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"

namespace twinkern::html {
namespace {

bool is_rate(double rate) { return rate > 1e-30 && rate < 1e30; }

/// Iterations that are one pass over memory share their bytes.
double intensity_of(const Metrics& metrics) {
  return metrics.gflop_per_s / metrics.gb_per_s * static_cast<double>(metrics.fused.value_or(1));
}

/// Gives the two lines of the peaks: the slope of the copy bandwidth, and the flat of the FMA rate.
Guide peak_lines(double copy, double peak, double least, double most) {
  const double ridge = peak / copy;
  // The slope is a straight line only if it spans enough to make both axes logarithmic.
  const double start = std::min(least / 4, ridge / 32);
  const double end = std::max(most, ridge) * 8;
  return {{start, start * copy}, {ridge, peak}, {end, peak}};
}

std::string roofline_chart(const Cases& cases, const Ceilings& ceilings, const Run& run) {
  const CaseResult& first = *cases[0];
  const std::string precision = param_of(first, "precision");
  PointChart chart{.title = "Roofline, " + precision,
                   .subtitle = first.device ? first.device->name : "",
                   .x = {"arithmetic intensity, FLOP/byte"},
                   .y = {"GFLOP/s"},
                   .joined = false,
                   .hollow = "fits in the cache",
                   .names_points = true};
  std::unordered_map<std::string, std::size_t> places;
  std::vector<double> intensities;
  for (const CaseResult* result : cases) {
    const Metrics metrics = result->metrics.value_or(Metrics());
    const double rate = metrics.gflop_per_s;
    const std::string group = variant_title(*result);
    const auto [place, is_new] =
        places.try_emplace(group + '\n' + result->contender, chart.series.size());
    if (is_new) chart.series.push_back({group, run.marks(*result)});
    intensities.push_back(intensity_of(metrics));
    chart.series[place->second].points.push_back(
        {intensities.back(),
         {rate, rate, rate},
         std::ranges::count(result->flags, Flag::fits_in_cache) > 0,
         fmt::format("{}: {:.4g} GFLOP/s, {:.4g} GB/s", result->id, rate, metrics.gb_per_s)});
  }
  const double peak = precision == "f32" ? ceilings.f32_gflop_per_s : ceilings.f64_gflop_per_s;
  if (is_rate(peak) && is_rate(ceilings.copy_gb_per_s)) {
    const auto [least, most] = std::ranges::minmax(intensities);
    chart.guide = peak_lines(ceilings.copy_gb_per_s, peak, least, most);
    chart.subtitle += fmt::format(
        ". The lines are the measured peaks: a copy bandwidth of {:.0f} GB/s, and an FMA rate of "
        "{:.0f} GFLOP/s.",
        ceilings.copy_gb_per_s, peak);
  } else {
    chart.subtitle += ". This run measured no peak rates.";
  }
  return draw(std::move(chart));
}

std::string roofline_table(const Cases& cases) {
  Table table{{{"workload", Align::left},
               {"contender", Align::left},
               {"problem", Align::left},
               {"FLOP/byte"},
               {"GFLOP/s"},
               {"GB/s"},
               {"% of peak"}}};
  for (const Cases& alike :
       group_by(cases, [](const CaseResult& each) { return title_with(each, {}); })) {
    const Strings labels = problem_labels(alike);
    for (const CaseResult* result : alike) {
      const Metrics metrics = result->metrics.value_or(Metrics());
      table.rows.push_back({{title_with(*result, {})},
                            {contender_title(*result)},
                            {describe_case(*result, labels)},
                            {fmt::format("{:.3f}", intensity_of(metrics))},
                            {fmt::format("{:.1f}", metrics.gflop_per_s)},
                            {fmt::format("{:.1f}", metrics.gb_per_s)},
                            ceiling_cell(result)});
    }
  }
  table.drop_empty_columns();
  constexpr std::size_t most_rows_unfolded = 30;
  return element(
      "details", cases.size() <= most_rows_unfolded ? "open" : "",
      text_in("summary", "", "The table of " + count_of(cases.size(), "point")) + to_html({table}));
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
  return text_in(
             "p", "",
             "Each point is a case, at the fewest bytes and operations that its workload declares. "
             "Time steps that are one pass over memory share their bytes. A case has no point if "
             "it was emulated, ran on several MPI ranks, or declares no bytes or operations.") +
         element("div", R"(class="charts")", charts) + roofline_table(cases);
}

}  // namespace twinkern::html
