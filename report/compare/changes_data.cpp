#include "core/util/json.hpp"
#include "report/compare/changes_report.hpp"
#include "report/document/csv.hpp"

namespace twinkern {
namespace {

Json run_json(const StoredRun& run) {
  const Results& results = run.results;
  return {{"path", run.file.string()},
          {"started", results.started},
          {"version", results.tool.version},
          {"commit", results.tool.commit},
          {"complete", results.complete}};
}

Json side_json(const CaseResult* result) {
  if (result == nullptr) return {};
  Json instructions = Json::array();
  for (const KernelRecord& kernel : result->kernels)
    instructions.push_back(encode(kernel.instructions));
  return {{"status", name_of(result->status)},
          {"reason", encode(result->reason)},
          {"device", result->device ? Json(result->device->name) : Json()},
          {"median_s", result->time ? Json(result->time->median_s) : Json()},
          {"instructions", instructions},
          {"ptx", result->kernels.empty() ? Json() : encode(result->kernels[0].ptx)},
          {"contender", result->contender}};
}

Json case_json(const CaseChange& change, const CodeChange& code) {
  const auto& ratio = change.ratio;
  return {{"id", change.after->id},
          {"old", side_json(change.before)},
          {"new", side_json(change.after)},
          {"ratio", ratio ? Json(ratio->median) : Json()},
          {"low", ratio ? Json(ratio->low) : Json()},
          {"high", ratio ? Json(ratio->high) : Json()},
          {"verdict", name_of(change.verdict)},
          {"reason", encode(change.reason)},
          {"regression", encode(change.regression)},
          {"ptx", encode(code.ptx)},
          {"sass", encode(code.sass)},
          {"differences", change.differences},
          {"not_judged", encode(change.not_judged)}};
}

Strings ids_of(const std::vector<const CaseResult*>& cases) {
  Strings ids;
  for (const CaseResult* result : cases) ids.push_back(result->id);
  return ids;
}

std::string field_of(const Json& json) {
  if (json.is_null()) return "";
  if (json.is_string()) return json.get<std::string>();
  if (!json.is_array()) return json.dump();
  Strings items;
  for (const Json& item : json) items.push_back(field_of(item));
  return join(items, ";");
}

}  // namespace

std::string changes_to_json(const ComparedRuns& runs, const std::vector<CodeChange>& code) {
  const Changes& changes = runs.changes;
  Json cases = Json::array();
  for (std::size_t i = 0; i < code.size(); ++i)
    cases.push_back(case_json(changes.cases[i], code[i]));
  const Json json{{"schema", 1},
                  {"old", run_json(runs.before)},
                  {"new", run_json(runs.after)},
                  {"fail_above", changes.threshold},
                  {"regressions", changes.regressions()},
                  {"not_judged", changes.count_not_judged()},
                  {"not_compared", changes.gaps},
                  {"cases", cases},
                  {"only_old", ids_of(changes.only_before)},
                  {"only_new", ids_of(changes.only_after)}};
  return dump_json(json, 1) + '\n';
}

std::string changes_to_csv(const ComparedRuns& runs, const std::vector<CodeChange>& code) {
  const Strings columns = split(
      "id,old_status,new_status,old_device,new_device,old_median_s,new_median_s,ratio,low,high,"
      "verdict,reason,regression,ptx,sass,old_instructions,new_instructions,old_ptx,new_ptx,"
      "differences,old_contender,new_contender,not_judged",
      ',');
  std::string out = csv_line(columns);
  const auto add = [&](Json row) {
    Strings fields;
    for (const std::string& column : columns) {
      const bool is_sided = column.starts_with("old_") || column.starts_with("new_");
      fields.push_back(
          field_of(is_sided ? row[column.substr(0, 3)][column.substr(4)] : row[column]));
    }
    out += csv_line(fields);
  };
  for (std::size_t i = 0; i < code.size(); ++i) add(case_json(runs.changes.cases[i], code[i]));
  for (const CaseResult* result : runs.changes.only_before)
    add({{"id", result->id}, {"old", side_json(result)}});
  for (const CaseResult* result : runs.changes.only_after)
    add({{"id", result->id}, {"new", side_json(result)}});
  return out;
}

}  // namespace twinkern
