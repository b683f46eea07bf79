#include "report/document/csv.hpp"

#include <fmt/format.h>

#include <charconv>
#include <set>

#include "core/analysis/against.hpp"
#include "report/run/twin_sets.hpp"

namespace twinkern {
namespace {

/// A spreadsheet runs a field that begins with one of =+-@, unless it is a number.
bool is_formula(const std::string& field) {
  const std::size_t start = field.find_first_not_of(" \t\r\n");
  if (start == std::string::npos ||
      std::string_view("=+-@").find(field[start]) == std::string::npos)
    return false;
  double number = 0;
  const char* end = field.data() + field.size();
  return std::from_chars(field.data(), end, number).ptr != end;
}

std::string quote(std::string field) {
  if (is_formula(field)) field.insert(0, "'");
  if (field.find_first_of(",\"\r\n") == std::string::npos) return field;
  return '"' + join(split(field, '"'), "\"\"") + '"';
}

using Row = std::map<std::string, std::string>;

template <class Number>
std::string in_full(Number number) {
  return fmt::format("{}", number);
}

void add_kernels(Row& row, const CaseResult& result) {
  Strings names;
  Strings counts;
  for (const KernelRecord& kernel : result.kernels) {
    names.push_back(kernel.name);
    if (!kernel.instructions) continue;
    counts.push_back(in_full(*kernel.instructions));
    row["ptx_producer"] = kernel.producer.value_or("");
    row["ptx_executed"] = kernel.executed ? "true" : "false";
  }
  row["kernels"] = join(names, ";");
  if (counts.size() == names.size()) row["instructions"] = join(counts, ";");
}

void add_figures(Row& row, const CaseResult& result) {
  if (result.verification) {
    row["error"] = in_full(result.verification->error);
    row["tolerance"] = in_full(result.verification->tolerance);
  }
  if (const auto& time = result.time) {
    row["timer"] = name_of(time->timer);
    row["median_s"] = in_full(time->median_s);
    row["low_s"] = in_full(time->low_s);
    row["high_s"] = in_full(time->high_s);
    row["wall_s"] = in_full(time->wall_s);
    row["samples"] = in_full(time->samples_s.size());
  }
  if (const auto& metrics = result.metrics) {
    row["gb_per_s"] = in_full(metrics->gb_per_s);
    row["gflop_per_s"] = in_full(metrics->gflop_per_s);
    if (metrics->of_ceiling) row["of_ceiling"] = in_full(*metrics->of_ceiling);
  }
}

void add_comparison(Row& row, const char* other, const std::string& prefix,
                    const Comparison& comparison) {
  row[other] = comparison.b;
  row[prefix + "verdict"] = name_of(comparison.verdict);
  if (comparison.verdict == Verdict::not_comparable) return;
  row[prefix + "ratio"] = in_full(comparison.ratio);
  row[prefix + "ratio_low"] = in_full(comparison.low);
  row[prefix + "ratio_high"] = in_full(comparison.high);
}

/// Gives the columns that only some runs have.
Row further_row_of(const CaseResult& result, const ResultIndex& index) {
  Row row;
  for (const KernelRecord& kernel : result.kernels) {
    const auto append = [&](const char* column, const std::string& value) {
      row[column] += (row[column].empty() ? "" : ";") + value;
    };
    if (kernel.sass) append("sass_instructions", in_full(kernel.sass->instructions));
    if (!kernel.resources) continue;
    append("registers", in_full(kernel.resources->registers));
    if (kernel.resources->occupancy) append("occupancy", in_full(*kernel.resources->occupancy));
  }
  if (const Comparison* first = index.against_setting(result)) {
    add_comparison(row, "first", "first_", *first);
    if (first->ptx) row["first_ptx"] = name_of(*first->ptx);
    if (first->sass) row["first_sass"] = name_of(*first->sass);
  }
  if (result.unverified) row["unverified"] = *result.unverified;
  if (result.execution)
    row["executed_instructions"] = in_full(result.execution->total.instructions);
  if (const auto& decomposition = result.breakdown) {
    row.insert({{"compute_s", in_full(decomposition->compute_s)},
                {"copies_s", in_full(decomposition->copies_s)},
                {"exchange_s", in_full(decomposition->exchange_s)},
                {"waiting_s", in_full(decomposition->waiting_s)},
                {"devices", in_full(decomposition->devices)},
                {"nodes", in_full(decomposition->nodes)}});
  }
  for (const auto& [name, value] : result.observations) row[name] = format_value(value);
  return row;
}

void add_decompositions(Row& row, const Explanation& explanation) {
  if (explanation.explained) row["explained"] = in_full(*explanation.explained);
  for (const auto& [clock, decomposition] :
       {std::pair("device_", explanation.device), std::pair("wall_", explanation.wall)}) {
    if (!decomposition) continue;
    row[clock + std::string("cause")] = name_of(decomposition->cause);
    const auto add = [&row, prefix = std::string(clock)](const std::string& name,
                                                         const Difference& part) {
      row[prefix + name + "_s"] = in_full(part.mean_s);
      row[prefix + name + "_low_s"] = in_full(part.low_s);
      row[prefix + name + "_high_s"] = in_full(part.high_s);
    };
    add("gap", decomposition->gap);
    for (const auto& [cause, part] : decomposition->parts()) {
      if (part) add(name_of(cause), *part);
    }
  }
}

void add_change(Row& row, const Against& against, const KernelChange& change) {
  const CaseResult* earlier = earlier_case_of(against, change);
  const auto figure = [](std::optional<double> value) { return value ? in_full(*value) : ""; };
  row["earlier_median_s"] =
      earlier != nullptr && earlier->time ? in_full(earlier->time->median_s) : "";
  row["change_ratio"] = figure(change.ratio);
  row["change_low"] = figure(change.low);
  row["change_high"] = figure(change.high);
  row["change_verdict"] = name_of(change.verdict);
  row["regression"] = change.regression ? name_of(*change.regression) : "";
}

Row csv_row(const CaseResult& result) {
  Row row;
  for (const auto& [name, value] : result.params) row[name] = format_value(value);
  row["id"] = result.id;
  row["workload"] = result.workload;
  row["variant"] = result.variant;
  row["api"] = result.api;
  row["contender"] = result.contender;
  row["status"] = name_of(result.status);
  row["reason"] = result.reason.value_or("");
  if (result.device) {
    row["device"] = result.device->name;
    row["device_kind"] = name_of(result.device->kind);
  }
  add_figures(row, result);
  add_kernels(row, result);
  Strings flags;
  for (const Flag flag : result.flags) flags.push_back(name_of(flag));
  row["flags"] = join(flags, ";");
  return row;
}

/// Gives each case the comparison between contenders that the tables show in its row, if any.
std::map<const CaseResult*, const Comparison*> shown_comparisons(const ResultIndex& index) {
  std::map<const CaseResult*, const Comparison*> shown;
  for (const CaseResult* result : index.cases()) {
    if (!index.uses_reference(*result)) shown[result] = index.against_twin(*result);
  }
  for (const Twin& twin : all_twins(index)) shown[twin.result] = twin.ratio;
  return shown;
}

}  // namespace

std::string csv_line(const Strings& fields) {
  Strings quoted;
  for (const std::string& field : fields) quoted.push_back(quote(field));
  return join(quoted, ",") + '\n';
}

std::string results_to_csv(const Results& results) {
  Strings columns = split(
      "id,workload,variant,api,device,device_kind,size,precision,block,cache,status,reason,error,"
      "tolerance,timer,median_s,low_s,high_s,wall_s,samples,gb_per_s,gflop_per_s,of_ceiling,flags,"
      "kernels,instructions,ptx_producer,ptx_executed,against,ratio,ratio_low,ratio_high,verdict",
      ',');
  for (const CaseResult& result : results.cases) {
    for (const auto& [name, value] : result.params) add_unique(columns, name);
  }
  const ResultIndex index(results);
  std::map<std::string, Row> further;
  for (const CaseResult& result : results.cases) further[result.id] = further_row_of(result, index);
  for (const Explanation& explanation : results.explanations) {
    // A reference is `a` in several explanations, so each goes in the row of its other contender.
    const bool is_shared = index.uses_reference(index.find(explanation.a));
    add_decompositions(further[is_shared ? explanation.b : explanation.a], explanation);
  }
  if (const std::optional<Against>& against = results.against) {
    for (const KernelChange& change : against->changes)
      add_change(further[change.id], *against, change);
  }
  std::set<std::string> further_columns;
  for (const auto& [id, row] : further) {
    for (const auto& [name, value] : row) further_columns.insert(name);
  }
  for (const std::string& name : further_columns) add_unique(columns, name);
  add_unique(columns, "contender");
  auto comparisons = shown_comparisons(index);
  std::string out = csv_line(columns);
  for (const CaseResult& result : results.cases) {
    Row row = csv_row(result);
    if (const Comparison* twin = comparisons[&result]) add_comparison(row, "against", "", *twin);
    row.merge(further[result.id]);
    Strings fields;
    for (const std::string& column : columns) fields.push_back(row[column]);
    out += csv_line(fields);
  }
  return out;
}

}  // namespace twinkern
