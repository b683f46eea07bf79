#include <fmt/format.h>

#include "core/analysis/gap_decomposition.hpp"
#include "ptx_tools/parse/names.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"
#include "report/run/twin_sets.hpp"

namespace twinkern {
namespace {

constexpr std::size_t explained_profile_lines = 4;

Table runs_table(const Explanation& explanation, const ResultIndex& index) {
  Cases cases;
  for (const std::string& id :
       {explanation.a, explanation.a_under_b, explanation.b_under_a, explanation.b})
    cases.push_back(&index.find(id));
  if (explanation.shares_runtime()) cases = {cases.front(), cases.back()};
  if (!explanation.b_reassembled.empty())
    cases.insert(cases.end() - 1, &index.find(explanation.b_reassembled));
  const bool names_devices = index.uses_reference(*cases[0]) && spans_devices(cases);
  Table table{{{"PTX of", Align::left},
               {"assembler", Align::left},
               {"runtime", Align::left},
               {"time"},
               {"timer", Align::left},
               {"by host clock"},
               {"error"}},
              {},
              3};
  for (const CaseResult* result : cases) {
    const auto& time = result->time;
    const std::string assembler = param_of(*result, "assembler");
    table.rows.push_back({{code_title(*result)},
                          {api_title(assembler.empty() ? result->api : assembler)},
                          {api_title(result->api)},
                          time_cell(result, most_flags(cases)),
                          {time ? timer_title(name_of(time->timer)) : ""},
                          {time ? format_seconds(time->wall_s) : ""},
                          error_cell(*result)});
    if (names_devices) table.rows.back().push_back(device_cell(*result));
  }
  if (names_devices) table.columns.push_back({"device", Align::left});
  if (explanation.b_reassembled.empty()) table.drop_column(1);
  return table;
}

Table decomposition_table(const GapDecomposition& decomposition, const Strings& titles,
                          const CaseResult& a) {
  const std::string clock =
      decomposition.timer == Timer::wall ? "by the host's clock" : "on the device";
  Table table{{{fmt::format("{} minus {},\n{}", titles[0], titles[1], clock), Align::left},
               {"time"},
               {fmt::format("of {}'s\n{}", titles[1], format_seconds(decomposition.b_s))},
               {"95%\ninterval"},
               {"", Align::left}}};
  const auto add = [&](const std::string& name, const std::optional<Difference>& part,
                       bool is_cause) {
    if (!part) return;
    table.rows.push_back({{name},
                          {signed_seconds(part->mean_s)},
                          {signed_percent(part->mean_s, decomposition)},
                          {signed_percent(part->low_s, decomposition) + " to " +
                           signed_percent(part->high_s, decomposition)},
                          {is_cause ? "main cause" : "", Tone::notable}});
  };
  add("gap", decomposition.gap, false);
  for (const auto& [cause, part] : decomposition.parts())
    add(part_name(cause, decomposition, a), part, decomposition.cause == cause);
  table.drop_empty_columns();
  return table;
}

Table kernel_table(const Explanation& explanation, const Cases& twins, const Strings& titles) {
  Table table{{{"kernel", Align::left}}};
  for (const char* figure : {"time", "PTX", "SASS", "registers", "occupancy"})
    table.columns.push_back({fmt::format("{}\n{}", figure, join(titles, ", "))});
  table.columns.push_back({"SASS is", Align::left});
  for (const KernelDifference& kernel : explanation.kernels) {
    std::array<Strings, 5> figures;
    for (const CaseResult* twin : twins) {
      const std::string name = twin == twins[0] ? kernel.name : kernel.b_name.value_or(kernel.name);
      CaseResult one;
      std::ranges::copy_if(twin->kernels, std::back_inserter(one.kernels),
                           [&](const KernelRecord& each) { return each.name == name; });
      const std::optional<KernelTime> time =
          one.kernels.empty() ? std::nullopt : one.kernels[0].time;
      const std::array cells{Cell{time ? format_seconds(time->all_s) : ""}, instructions_cell(&one),
                             sass_cell(one), registers_cell(one), occupancy_cell(one)};
      for (std::size_t i = 0; i < cells.size(); ++i)
        figures.at(i).push_back(cells.at(i).text.empty() ? "-" : cells.at(i).text);
    }
    std::vector<Cell>& row =
        table.rows.emplace_back(std::vector<Cell>{{ptx::source_name(kernel.name)}});
    for (const Strings& pair : figures)
      row.push_back({pair == Strings(2, "-") ? "" : join(pair, ", ")});
    row.push_back({kernel.sass.value_or("")});
  }
  table.drop_empty_columns();
  return table;
}

/// Kernels with identical SASS are left out, since a difference that ptxas removes cannot matter.
Strings findings_of(const Explanation& explanation) {
  Strings items;
  for (const KernelDifference& kernel : explanation.kernels) {
    if (kernel.sass == "identical" || kernel.findings.empty()) continue;
    items.push_back(
        fmt::format("{}: {}.", ptx::source_name(kernel.name), join(kernel.findings, ".\n")));
  }
  return items;
}

/// Gives both sides' names of the kernels whose gap is small beside the largest.
Strings kernels_without_gap(const Explanation& explanation, const Cases& twins) {
  const std::vector<KernelGap> gaps = kernel_gaps(explanation, *twins[0], *twins[1]);
  double largest_s = 0;
  for (const KernelGap& each : gaps) largest_s = std::max(largest_s, std::abs(each.gap_s));
  Strings names;
  for (const KernelGap& each : gaps) {
    if (std::abs(each.gap_s) < largest_s / 4) names.insert(names.end(), {each.in_a, each.in_b});
  }
  return names;
}

Heading explanation_heading(const Explanation& explanation, const ResultIndex& index) {
  const CaseResult& a = index.find(explanation.a);
  const CaseResult& b = index.find(explanation.b);
  std::string title = explanation_subject(explanation, index);
  if (!index.uses_reference(a) && b.params.contains("options"))
    title += fmt::format(", {} options {}", contender_title(b), param_of(b, "options"));
  if (const auto& time = a.time) title += ": one " + time->iteration;
  return {title};
}

}  // namespace

std::string part_name(Cause cause, const GapDecomposition& decomposition, const CaseResult& a) {
  // Each side of a pair file has its own blocks and launches, which cross with its PTX.
  if (cause == Cause::code) return a.pair ? "code and its launches" : "generated code";
  if (cause == Cause::assembler) return "the driver's assembler";
  if (cause == Cause::launch) return "launch cost, on the host";
  if (cause != Cause::runtime) return "what remains";
  return decomposition.timer == Timer::wall && !decomposition.launch ? "runtime and launch cost"
                                                                     : "runtime, on the device";
}

std::string explanation_subject(const Explanation& explanation, const ResultIndex& index) {
  const CaseResult& a = index.find(explanation.a);
  if (!index.uses_reference(a)) return title_of(a);
  const auto name = [](const CaseResult& result) {
    const std::string settings = join(compile_labels_of(result), ", ");
    return contender_title(result) + (settings.empty() ? "" : " (" + settings + ')');
  };
  CaseResult problem = a;
  std::erase_if(problem.params, [](const auto& param) { return is_compile_label(param.first); });
  return fmt::format("{}, {} against {}", title_of(problem), name(a),
                     name(index.find(explanation.b)));
}

Document explanation_document(const Explanation& explanation, const ResultIndex& index) {
  Document document;
  const Cases twins{&index.find(explanation.a), &index.find(explanation.b)};
  const Strings titles{contender_title(*twins[0]), contender_title(*twins[1])};
  document.emplace_back(explanation_heading(explanation, index));
  add_experiments(document, explanation);
  add_profile_tables(document, twins, explained_profile_lines,
                     kernels_without_gap(explanation, twins));
  document.emplace_back(runs_table(explanation, index));
  for (const std::optional<GapDecomposition>& decomposition :
       {explanation.device, explanation.wall}) {
    if (decomposition)
      document.emplace_back(decomposition_table(*decomposition, titles, *twins[0]));
  }
  if (!explanation.kernels.empty()) document.emplace_back(kernel_table(explanation, twins, titles));
  if (twins[0]->execution && twins[1]->execution) document.emplace_back(execution_table(twins));
  if (const Strings findings = findings_of(explanation); !findings.empty())
    document.emplace_back(Bullets{findings});
  document.emplace_back(Paragraph{join(explanation.sentences, " ")});
  return document;
}

void add_conclusions(Document& document, const ResultIndex& index) {
  for (const Explanation& explanation : index.results().explanations) {
    if (index.results().explanations.size() > 1)
      document.emplace_back(explanation_heading(explanation, index));
    // A stored explanation may have only its sentences.
    if (explanation.conclusion.empty()) {
      document.emplace_back(Paragraph{join(explanation.sentences, " ")});
      continue;
    }
    Verbatim lines;
    for (const std::string& line : explanation.conclusion) lines.lines.push_back({{line}});
    document.emplace_back(std::move(lines));
  }
}

void add_explanations(Document& document, const ResultIndex& index) {
  for (const Explanation& explanation : index.results().explanations)
    std::ranges::move(explanation_document(explanation, index), std::back_inserter(document));
}

}  // namespace twinkern
