#include "report/check_report.hpp"

#include <fmt/core.h>

#include "core/util/group_by.hpp"
#include "core/util/json.hpp"
#include "report/document/csv.hpp"
#include "report/document/render.hpp"
#include "report/run/cells.hpp"

namespace twinkern {
namespace {

std::string to_csv(const std::vector<Audit>& audits) {
  std::string out =
      csv_line({"id", "tool", "status", "reason", "kind", "what", "file", "line", "reports"});
  for (const Audit& audit : audits) {
    const auto add = [&](Strings rest) {
      rest.insert(rest.begin(),
                  {audit.id, audit.tool, name_of(audit.status), audit.reason.value_or("")});
      out += csv_line(rest);
    };
    if (audit.faults.empty()) add(Strings(5));
    for (const Fault& fault : audit.faults) {
      for (const SourcePlace& place :
           fault.places.empty() ? std::vector<SourcePlace>(1) : fault.places)
        add({name_of(fault.kind), fault.what, place.file,
             place.file.empty() ? "" : std::to_string(place.line), std::to_string(fault.reports)});
    }
  }
  return out;
}

Cell audit_outcome(const Audit& audit) {
  if (!audit.faults.empty()) return {count_of(audit.faults.size(), "fault"), Tone::bad};
  if (audit.status == Status::ok) return {"clean"};
  return {name_of(audit.status), audit.status == Status::failed ? Tone::bad : Tone::quiet};
}

/// As a compiler writes its errors, so that an editor can jump to them.
void add_fault(Verbatim& text, const Fault& fault, const Audit& audit) {
  if (!text.lines.empty()) text.lines.emplace_back();
  if (fault.places.empty()) text.lines.push_back({{fault.what, Tone::bad}});
  for (const SourcePlace& place : fault.places) {
    text.lines.push_back(
        {{fmt::format("{}:{}: ", place.file, place.line)},
         {place == fault.places[0] ? fault.what : "with the access here", Tone::bad}});
    if (!place.text.empty()) text.lines.push_back({{"    " + place.text}});
  }
  text.lines.push_back({{fmt::format("  {}: {}{}{}", audit.tool, count_of(fault.reports, "report"),
                                     fault.thread.empty() ? "" : ", the first by ", fault.thread),
                         Tone::quiet}});
  text.lines.push_back({{"  in " + audit.id, Tone::quiet}});
}

/// Each once, however many cases have it.
Verbatim list_faults(const std::vector<Audit>& audits) {
  Verbatim text;
  std::vector<std::pair<std::string, std::vector<SourcePlace>>> shown;
  for (const Audit& audit : audits) {
    for (const Fault& fault : audit.faults) {
      if (std::ranges::count(shown, std::pair(fault.what, fault.places)) > 0) continue;
      shown.emplace_back(fault.what, fault.places);
      add_fault(text, fault, audit);
    }
  }
  return text;
}

Strings audit_reasons(const std::vector<Audit>& audits, Status status) {
  std::vector<const Audit*> chosen;
  for (const Audit& audit : audits) {
    if (audit.status == status && audit.faults.empty()) chosen.push_back(&audit);
  }
  Strings lines;
  for (const auto& alike :
       group_by(chosen, [](const Audit& audit) { return audit.reason.value_or(""); })) {
    Strings ids;
    for (const Audit* audit : alike) add_unique(ids, audit->id);
    lines.push_back(some_of(ids, 4) + ":\n" + alike[0]->reason.value_or(""));
  }
  return lines;
}

}  // namespace

std::string report_audits(const std::vector<Audit>& audits, const Style& style) {
  if (style.format == Format::json) return dump_json({{"checks", encode(audits)}}, 1) + '\n';
  if (style.format == Format::csv) return to_csv(audits);
  // All are keys, so that a long id never parts a tool from its outcome.
  Table table{{{"case", Align::left}, {"tool", Align::left}, {"outcome", Align::left}}, {}, 3};
  for (const Audit& audit : audits)
    table.rows.push_back({{audit.id}, {audit.tool}, audit_outcome(audit)});
  Document document{Heading{"Races and bad accesses"}, table};
  if (Verbatim faults = list_faults(audits); !faults.lines.empty()) {
    document.emplace_back(Heading{"FAULTS"});
    document.emplace_back(std::move(faults));
  }
  add_list(document, "Not checked", audit_reasons(audits, Status::skipped));
  add_list(document, "FAILED", audit_reasons(audits, Status::failed));
  return render(document, style);
}

}  // namespace twinkern
