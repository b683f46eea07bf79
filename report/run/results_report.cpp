#include <fmt/format.h>

#include "report/document/csv.hpp"
#include "report/document/render.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

std::string describe_ceilings(const Ceilings& ceilings) {
  std::string text = fmt::format("copy {:.0f} GB/s, f32 {:.0f} GFLOP/s", ceilings.copy_gb_per_s,
                                 ceilings.f32_gflop_per_s);
  if (ceilings.f64_gflop_per_s > 0)
    text += fmt::format(", f64 {:.0f} GFLOP/s", ceilings.f64_gflop_per_s);
  return text;
}

}  // namespace

Strings describe_environment(const Results& results) {
  const Machine& machine = results.machine;
  const bool one_card = is_one_card(machine);
  Strings lines;
  Strings ceilings;
  for (const DeviceInfo& device : machine.devices) {
    const std::string name = one_card && !lines.empty() ? "the same card" : device.name;
    const std::string title =
        api_title(device.api) + (device.named_as.empty() ? "" : " on '" + device.named_as + '\'');
    lines.push_back(
        fmt::format("{}: {} ({}; {})", title, name, name_of(device.kind), device.runtime));
    const auto measured = machine.ceilings.find(device.key());
    if (measured == machine.ceilings.end() || measured->second.copy_gb_per_s <= 0) continue;
    add_unique(ceilings, fmt::format("Ceilings measured{}: {}", one_card ? "" : " in " + title,
                                     describe_ceilings(measured->second)));
  }
  lines.insert(lines.end(), ceilings.begin(), ceilings.end());
  lines.push_back(
      fmt::format("twinkern {} ({:.12}{}), {}", results.tool.version, results.tool.commit,
                  results.tool.commit.ends_with("-dirty") ? ", modified" : "", results.started));
  if (!results.complete)
    lines.emplace_back("INCOMPLETE: the run was stopped; --resume goes on with it");
  return lines;
}

std::string report_results(const Results& results, const Style& style) {
  if (style.format == Format::json) return results_to_json(results);
  if (style.format == Format::csv) return results_to_csv(results);
  const ResultIndex index(results);
  Document document;
  if (results.study) document.emplace_back(Heading{results.study->title, 1});
  add_conclusions(document, index);
  document.emplace_back(Bullets{describe_environment(results)});
  add_contender_tables(document, index);
  add_variant_tables(document, index);
  add_setting_tables(document, index);
  add_baseline_tables(document, index);
  add_operation_tables(document, index);
  add_kernel_times(document, index);
  add_summaries(document, index);
  add_rank_tables(document, index);
  add_projections(document, index);
  add_observations(document, index);
  add_executions(document, index);
  for (const CaseResult* result : profiled_alone(index))
    std::ranges::move(profile_document(*result), std::back_inserter(document));
  add_publication(document, index);
  add_notes(document, index);
  add_verification(document, index);
  add_explanations(document, index);
  add_tunings(document, index);
  add_against(document, index);
  return render(document, style);
}

}  // namespace twinkern
