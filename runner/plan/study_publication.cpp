#include "runner/plan/study_publication.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/workload/option_values.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {
namespace {

PublishedTimes read_times(const TomlTable& table) {
  table.allow_only({"workload", "variant", "api", "precision", "size", "times_us", "note"});
  PublishedTimes times{table.text("workload"),
                       table.text("variant"),
                       table.text("api"),
                       table.text("precision"),
                       {},
                       {}};
  if (table.has("note")) times.note = table.text("note");
  for (const std::string& size : table.values("size")) {
    times.sizes.push_back(with_origin(table.origin("size"), [&] { return parse_integer(size); }));
  }
  for (const std::string& time : table.values("times_us")) {
    times.times_s.push_back(
        with_origin(table.origin("times_us"), [&] { return parse_seconds(time); }) / 1e6);
  }
  if (times.sizes.size() != times.times_s.size()) {
    throw InputError(fmt::format("{}: has {} times for {} sizes", table.origin("times_us"),
                                 times.times_s.size(), times.sizes.size()));
  }
  return times;
}

Selector read_selector(const TomlTable& table) {
  Selector selector;
  for (const std::string& key : table.keys()) selector[key] = table.values(key);
  return selector;
}

std::vector<double> read_range(const TomlTable& table, bool is_ratio) {
  std::vector<double> range;
  for (const std::string& bound : table.values("range")) {
    char* end = nullptr;
    const double value = std::strtod(bound.c_str(), &end);
    range.push_back(end == bound.c_str() ? std::nan("") : value);
  }
  if (range.size() == 2 && range[0] <= range[1] && (!is_ratio || range[0] > 0)) return range;
  throw InputError(fmt::format("{}: takes the least and the most{}", table.origin("range"),
                               is_ratio ? " of a ratio" : ""));
}

Finding read_finding(const TomlTable& table) {
  table.allow_only(
      {"claim", "test", "where", "a", "b", "kernel", "opcodes", "range", "observation", "values"});
  Finding finding;
  finding.claim = table.text("claim");
  const std::string test = table.text("test");
  finding.test =
      with_origin(table.origin("test"), [&] { return parse_enum<FindingTest>("test", test); });
  if (table.has("where")) finding.where = read_selector(table.table("where"));
  if (!contains({"verified", "spread", "observed"}, test)) {
    finding.a = read_selector(table.table("a"));
    finding.b = read_selector(table.table("b"));
  }
  if (finding.test == FindingTest::fewer_instructions) finding.kernel = table.text("kernel");
  if (table.has("opcodes")) finding.opcodes = table.values("opcodes");
  if (finding.test == FindingTest::observed) {
    finding.observation = table.text("observation");
    if (table.has("values")) finding.values = table.values("values");
    if (!finding.values.empty()) return finding;
  }
  if (contains({"ratio", "gap", "rate", "spread", "observed"}, test))
    finding.range = read_range(table, finding.test != FindingTest::observed);
  return finding;
}

}  // namespace

Publication read_publication(const TomlTable& table) {
  table.allow_only({"source", "hardware", "times", "finding"});
  Publication published{table.text("source"), "", {}, {}};
  if (table.has("hardware") || table.has("times")) published.hardware = table.text("hardware");
  for (const TomlTable& times : table.tables("times")) published.times.push_back(read_times(times));
  for (const TomlTable& finding : table.tables("finding")) {
    published.findings.push_back(read_finding(finding));
  }
  return published;
}

}  // namespace twinkern
