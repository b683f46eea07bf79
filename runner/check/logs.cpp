#include "runner/check/logs.hpp"

#include <algorithm>
#include <regex>
#include <set>

namespace twinkern {
namespace {

/// Longer lines are skipped, because std::regex uses stack space for each character.
constexpr std::size_t longest_line = 2000;

FaultKind kind_of(const std::string& what) {
  const std::string text = lower(what);
  const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
  if (has("race") || has("hazard")) return FaultKind::race;
  if (has("uninitialized")) return FaultKind::uninitialised;
  if (has("barrier") || has("divergen")) return FaultKind::barrier;
  return has("invalid") || has("aligned") || has("out-of-range") ? FaultKind::access
                                                                 : FaultKind::other;
}

std::vector<Fault> merged(std::vector<Fault> all) {
  std::vector<Fault> faults;
  for (Fault& fault : all) {
    fault.kind = kind_of(fault.what);
    merge_fault(faults, std::move(fault));
  }
  return faults;
}

std::optional<Fault> sanitizer_heading(const std::string& line) {
  if (kind_of(line) == FaultKind::other || line.find("SUMMARY") != std::string::npos ||
      line.starts_with("Program hit"))
    return std::nullopt;
  // A race starts with no reports, because the lines after its heading count the hazards.
  if (line.find("Race reported") != std::string::npos)
    return Fault{.what = "Data race in shared memory", .reports = 0};
  return Fault{.what = line};
}

struct OclgrindAccess {
  std::string instruction;
  SourcePlace place{};
  std::size_t column = 0;
};

struct OclgrindReport {
  Fault fault;
  std::string kernel{};
  std::vector<OclgrindAccess> accesses{};
};

std::vector<OclgrindReport> split_oclgrind_log(const std::string& log) {
  static const std::regex place(R"(\tAt line (\d{1,9})(?: \(column (\d{1,9})\))? of (.*):)");
  std::vector<OclgrindReport> all;
  std::string previous;
  for (const std::string& line : split(log, '\n')) {
    std::smatch match;
    if (line.empty() || line.size() > longest_line || line.starts_with("Oclgrind: ")) continue;
    if (line[0] != '\t') {
      all.push_back({{.what = line.substr(0, line.find(" address 0x"))}});
    } else if (all.empty()) {
      continue;
    } else if (line.starts_with("\tKernel: ")) {
      all.back().kernel = line;
    } else if (line.starts_with("\tAt line") && std::regex_match(line, match, place)) {
      const SourcePlace found{match.str(3), std::stoull(match.str(1))};
      all.back().fault.places.push_back(found);
      all.back().accesses.push_back({previous, found, std::stoull('0' + match.str(2))});
    } else if (const std::size_t at = line.find(" Global(");
               at != std::string::npos && all.back().fault.thread.empty()) {
      all.back().fault.thread = "work-item " + line.substr(at + 7, line.find(')', at) - at - 6);
    }
    previous = line;
  }
  return all;
}

bool is_compare_and_swap_loop(const OclgrindReport& report,
                              const ExpectedValueTest& reads_expected_value) {
  const auto with = [&](const char* first, const char* second) {
    return std::ranges::find_if(report.accesses, [&](const OclgrindAccess& access) {
      return access.instruction.find(second, access.instruction.find(first)) != std::string::npos;
    });
  };
  const auto load = with("%", " = load ");
  const auto atomic = with("call ", "atom");
  if (load == report.accesses.end() || atomic == report.accesses.end()) return false;
  // All the instructions of one use of a macro have the same line and column.
  const bool is_in_one_macro = load->place == atomic->place && load->column == atomic->column &&
                               atomic->instruction.find("cmpxchg") != std::string::npos;
  return is_in_one_macro || reads_expected_value(load->place, load->column);
}

}  // namespace

std::vector<Fault> read_oclgrind_log(const std::string& log,
                                     const ExpectedValueTest& reads_expected_value) {
  std::vector<OclgrindReport> reports = split_oclgrind_log(log);
  std::erase_if(reports, [&](const OclgrindReport& report) {
    return contains({"Uninitialized value written to local memory",
                     "Uninitialized value written to private memory"},
                    report.fault.what) ||
           is_compare_and_swap_loop(report, reads_expected_value);
  });
  // A read that comes too early, or lies outside its memory, also gives an uninitialised value.
  std::set<std::string> kernels_with_bad_reads;
  for (const OclgrindReport& report : reports) {
    if (report.fault.what.ends_with("race at local memory") ||
        report.fault.what.starts_with("Invalid read"))
      kernels_with_bad_reads.insert(report.kernel);
  }
  std::vector<Fault> all;
  for (OclgrindReport& report : reports) {
    if (!kernels_with_bad_reads.contains(report.kernel) ||
        kind_of(report.fault.what) != FaultKind::uninitialised)
      all.push_back(std::move(report.fault));
  }
  return merged(std::move(all));
}

std::vector<Fault> read_sanitizer_log(const std::string& log) {
  // An older compute-sanitizer adds the function, as in "at 0x70 in file.cu:6:kernel()".
  static const std::regex place(
      R"(\bat .*?0x[0-9a-f]+ in (.+?):(\d{1,9})(:.*| \[\d+ hazards?\])?$)");
  static const std::regex hazards(R"(\[(\d{1,18}) hazards?\]$)");
  const std::string mark = "========= ";
  std::vector<Fault> all;
  bool is_open = false;
  for (const std::string& whole : split(log, '\n')) {
    if (!whole.starts_with(mark) || whole.size() == mark.size() || whole.size() > longest_line)
      continue;
    const std::string line = whole.substr(mark.size());
    if (line[0] != ' ') {
      const std::optional<Fault> fault = sanitizer_heading(line);
      if (fault) all.push_back(*fault);
      is_open = fault.has_value();
    }
    if (!is_open) continue;
    std::smatch match;
    if (line.find("Frame:") == std::string::npos && std::regex_search(line, match, place))
      all.back().places.push_back({match.str(1), std::stoull(match.str(2))});
    if (std::regex_search(line, match, hazards)) all.back().reports += std::stoull(match.str(1));
    if (trim(line).starts_with("by thread")) all.back().thread = trim(line).substr(3);
  }
  return merged(std::move(all));
}

}  // namespace twinkern
