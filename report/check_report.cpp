#include "report/check_report.hpp"

#include <fmt/core.h>

#include <set>

#include "core/util/group_by.hpp"
#include "core/util/json.hpp"
#include "report/document/csv.hpp"
#include "report/document/render.hpp"
#include "report/run/cells.hpp"

namespace twinkern {
namespace {

std::string to_csv(const std::vector<CheckResult>& check_results) {
  std::string out =
      csv_line({"id", "tool", "status", "reason", "kind", "what", "file", "line", "reports"});
  for (const CheckResult& check_result : check_results) {
    const auto add = [&](Strings rest) {
      rest.insert(rest.begin(), {check_result.id, check_result.tool, name_of(check_result.status),
                                 check_result.reason.value_or("")});
      out += csv_line(rest);
    };
    if (check_result.faults.empty()) add(Strings(5));
    for (const Fault& fault : check_result.faults) {
      for (const SourcePlace& place :
           fault.places.empty() ? std::vector<SourcePlace>(1) : fault.places)
        add({name_of(fault.kind), fault.what, place.file,
             place.line == 0 ? "" : std::to_string(place.line), std::to_string(fault.reports)});
    }
  }
  return out;
}

Cell check_outcome(const CheckResult& check_result) {
  if (!check_result.faults.empty())
    return {count_of(check_result.faults.size(), "fault"), Tone::bad};
  if (check_result.status == Status::ok) return {"clean"};
  return {name_of(check_result.status),
          check_result.status == Status::failed ? Tone::bad : Tone::quiet};
}

std::string file_and_line(const SourcePlace& place) {
  return fmt::format("{}:{}: ", place.file.empty() ? "PTX" : place.file, place.line);
}

/// A fault is written as a compiler writes its errors, so that an editor can jump to it.
void add_fault(Verbatim& text, const Fault& fault, const CheckResult& check_result) {
  if (!text.lines.empty()) text.lines.emplace_back();
  if (fault.places.empty()) text.lines.push_back({{fault.what, Tone::bad}});
  const char* further = fault.kind == FaultKind::race ? "with the access here" : "and here";
  for (const SourcePlace& place : fault.places) {
    text.lines.push_back(
        {{file_and_line(place)}, {place == fault.places[0] ? fault.what : further, Tone::bad}});
    if (!place.text.empty()) text.lines.push_back({{"    " + place.text}});
  }
  text.lines.push_back(
      {{fmt::format("  {}: {}{}{}", check_result.tool, count_of(fault.reports, "report"),
                    fault.thread.empty() ? "" : ", the first by ", fault.thread),
        Tone::quiet}});
  if (!fault.detail.empty()) text.lines.push_back({{"  " + fault.detail, Tone::quiet}});
  text.lines.push_back({{"  in " + check_result.id, Tone::quiet}});
}

/// Lists each fault once, however many cases have it.
Verbatim list_faults(const std::vector<CheckResult>& check_results) {
  Verbatim text;
  std::vector<std::pair<std::string, std::vector<SourcePlace>>> shown;
  for (const CheckResult& check_result : check_results) {
    for (const Fault& fault : check_result.faults) {
      if (std::ranges::count(shown, std::pair(fault.what, fault.places)) > 0) continue;
      shown.emplace_back(fault.what, fault.places);
      add_fault(text, fault, check_result);
    }
  }
  return text;
}

std::string describe_excess(const Traffic& traffic) {
  const auto for_each_request = [&](std::uint64_t count) {
    return fmt::format("{:.3g}",
                       static_cast<double>(count) / static_cast<double>(traffic.requests));
  };
  const bool is_global = traffic.memory == "global";
  return fmt::format("{}s take {} {} a request, where {} would do ({} in {})", traffic.access,
                     for_each_request(traffic.transactions), is_global ? "sectors" : "wavefronts",
                     for_each_request(traffic.transactions - traffic.excess),
                     count_of(traffic.excess, is_global ? "extra sector" : "conflict"),
                     count_of(traffic.requests, "request"));
}

/// Lists the worst lines in one kind of memory, each in the case where it is worst.
void add_advice(Document& document, const std::string& heading, const std::string& memory,
                const std::vector<CheckResult>& check_results) {
  // A row that is merely not aligned takes a quarter more sectors, which is seldom worth mending.
  const auto is_wasteful = [](const Traffic& traffic) {
    return traffic.excess * 3 >= traffic.transactions;
  };
  constexpr std::size_t most_lines = 5;
  std::vector<std::pair<const Traffic*, const CheckResult*>> all;
  for (const CheckResult& check_result : check_results) {
    for (const Traffic& traffic : check_result.traffic) {
      if (traffic.memory == memory && is_wasteful(traffic))
        all.emplace_back(&traffic, &check_result);
    }
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const auto& each) { return each.first->excess; });
  Verbatim text;
  std::set<std::pair<SourcePlace, std::string>> lines;
  for (const auto& [traffic, check_result] : all) {
    if (!lines.emplace(traffic->place, traffic->access).second || lines.size() > most_lines)
      continue;
    if (!text.lines.empty()) text.lines.emplace_back();
    text.lines.push_back(
        {{file_and_line(traffic->place)}, {describe_excess(*traffic), Tone::notable}});
    if (!traffic->place.text.empty()) text.lines.push_back({{"    " + traffic->place.text}});
    text.lines.push_back({{"  in " + check_result->id, Tone::quiet}});
  }
  if (lines.empty()) return;
  document.emplace_back(Heading{heading});
  document.emplace_back(std::move(text));
  if (lines.size() > most_lines)
    document.emplace_back(
        Paragraph{fmt::format("--format json lists {} more.", lines.size() - most_lines)});
}

Strings check_reasons(const std::vector<CheckResult>& check_results, Status status) {
  std::vector<const CheckResult*> chosen;
  for (const CheckResult& check_result : check_results) {
    if (check_result.status == status && check_result.faults.empty())
      chosen.push_back(&check_result);
  }
  Strings lines;
  for (const auto& alike : group_by(chosen, [](const CheckResult& check_result) {
         return check_result.reason.value_or("");
       })) {
    Strings ids;
    for (const CheckResult* check_result : alike) add_unique(ids, check_result->id);
    lines.push_back(some_of(ids, 4) + ":\n" + alike[0]->reason.value_or(""));
  }
  return lines;
}

}  // namespace

std::string report_check_results(const std::vector<CheckResult>& check_results,
                                 const Style& style) {
  if (style.format == Format::json) return dump_json({{"checks", encode(check_results)}}, 1) + '\n';
  if (style.format == Format::csv) return to_csv(check_results);
  // All columns are keys, so that a long id never parts a tool from its outcome.
  Table table{{{"case", Align::left}, {"tool", Align::left}, {"outcome", Align::left}}, {}, 3};
  for (const CheckResult& check_result : check_results)
    table.rows.push_back({{check_result.id}, {check_result.tool}, check_outcome(check_result)});
  Document document{Heading{"Races and bad accesses"}, table};
  if (Verbatim faults = list_faults(check_results); !faults.lines.empty()) {
    document.emplace_back(Heading{"FAULTS"});
    document.emplace_back(std::move(faults));
  }
  add_advice(document, "Advice: uncoalesced accesses", "global", check_results);
  add_advice(document, "Advice: bank conflicts", "shared", check_results);
  add_list(document, "Not checked", check_reasons(check_results, Status::skipped));
  add_list(document, "FAILED", check_reasons(check_results, Status::failed));
  return render(document, style);
}

}  // namespace twinkern
