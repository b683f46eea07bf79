#include <fmt/format.h>

#include "core/verify/mixed_precision.hpp"
#include "report/answer/answer.hpp"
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

void add_answer(Document& document, const ResultIndex& index) {
  Strings lines;
  if (const std::optional<Against>& against = index.results().against)
    lines.push_back(against_conclusion(*against));
  lines.push_back(join(correctness_sentences(index), " "));
  if (const Strings speed = speed_sentences(index); !speed.empty())
    lines.push_back(join(speed, " "));
  if (!timers_of(index.cases()).empty())
    std::ranges::copy(mixed_precisions(index.results()), std::back_inserter(lines));
  document.emplace_back(Paragraph{join(lines, "\n")});
}

void add_main_tables(Document& document, const ResultIndex& index) {
  add_contender_tables(document, index.tabled_cases(), index);
  add_variant_tables(document, index);
  add_setting_tables(document, index);
  add_baseline_tables(document, index);
  add_summaries(document, index);
  add_rank_tables(document, index);
  add_projections(document, index);
  add_observations(document, index);
  add_executions(document, index);
  for (const CaseResult* result : profiled_alone(index))
    std::ranges::move(profile_document(*result), std::back_inserter(document));
}

void add_short_report(Document& document, const ResultIndex& index) {
  // Without any time, a table would only repeat that each case failed or was skipped.
  if (timers_of(index.cases()).empty()) return;
  Cases explained;
  for (const Explanation& each : index.results().explanations) {
    for (const CaseResult* result : {&index.find(each.a), &index.find(each.b)}) {
      if (std::ranges::count(explained, result) == 0) explained.push_back(result);
    }
  }
  add_contender_tables(document, explained, index);
  // Tuning and --against have shown these times in tables of their own.
  if (index.results().tunings.empty() && !index.results().against) add_main_tables(document, index);
  add_rulings(document, index);
  for (Block& block : document) {
    if (auto* table = std::get_if<Table>(&block)) table->drop_minor_columns();
  }
  add_short_note(document, index);
}

void add_whole_report(Document& document, const ResultIndex& index) {
  add_main_tables(document, index);
  add_operation_tables(document, index);
  add_kernel_times(document, index);
  add_explanations(document, index);
  add_publication(document, index);
  add_rulings(document, index);
  add_list(document, "Where it ran", describe_environment(index.results()));
  add_checked(document, index);
  add_notes(document, index);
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
    add_unique(ceilings, fmt::format("Peaks measured{}: {}", one_card ? "" : " in " + title,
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

std::string report_results(const Results& results, const Style& style,
                           const std::string& next_step) {
  if (style.format == Format::json) return results_to_json(results);
  if (style.format == Format::csv) return results_to_csv(results);
  const ResultIndex index(results);
  const bool is_whole = style.verbose || style.format != Format::table;
  Document document;
  if (results.study) document.emplace_back(Heading{results.study->title, 1});
  add_answer(document, index);
  add_conclusions(document, index);
  add_failures(document, index, is_whole);
  if (!next_step.empty() && style.format == Format::table)
    document.emplace_back(Verbatim{{{{next_step}}}});
  add_regressions(document, index, is_whole);
  is_whole ? add_whole_report(document, index) : add_short_report(document, index);
  add_skipped(document, index, is_whole);
  // A script may take the command with the best settings from the last line.
  add_tunings(document, index);
  return render(document, style);
}

}  // namespace twinkern
