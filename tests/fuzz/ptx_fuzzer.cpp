// scripts/fuzz runs this libFuzzer target for PTX, and the tests call it too.
#include "tests/fuzz/ptx_fuzzer.hpp"

#include "ptx_tools/analysis/count.hpp"
#include "ptx_tools/graph/graph.hpp"
#include "ptx_tools/parse/parser.hpp"
#include "ptx_tools/parse/printer.hpp"
#include "ptx_tools/sass/sass.hpp"
#include "report/ptx/report.hpp"

namespace twinkern::test {
namespace {

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

void check_printing(const ptx::Listing& listing) {
  const std::string printed = ptx::print(listing.module);
  const ptx::Listing again{"printed", ptx::parse(printed)};
  require(ptx::print(again.module) == printed, "printing is stable");
  require(!ptx::ModuleDiff(listing, again, {}).differs(), "printing changes nothing");
}

void verify_rows(const ptx::CodeDiff& code) {
  for (const int side : {0, 1}) {
    std::size_t next = 0;
    for (const ptx::Row& row : code.rows) {
      if (row.lines[side] != ptx::none) require(row.lines[side] == next++, "rows are in order");
    }
    require(next == (code.routines[side] != nullptr ? code.routines[side]->lines.size() : 0),
            "every line has a row");
  }
}

void check_diff(const ptx::Listing& a, const ptx::Listing& b) {
  std::deque<ptx::ModuleDiff> diffs;
  const ptx::ModuleDiff& diff = diffs.emplace_back(a, b, ptx::Both<std::string>{"A", "B"});
  verify_rows(diff.outside);
  for (const ptx::FunctionDiff& function : diff.functions) {
    verify_rows(function.ptx);
    const auto [x, y] = function.ptx.routines;
    if (x != nullptr) ptx::to_dot({ptx::data_flow_graph(*x), ptx::control_flow_graph(*x)});
    if (function.differs() || x == nullptr || y == nullptr) continue;
    require(ptx::count_routine(*x).opcodes == ptx::count_routine(*y).opcodes,
            "no opcode is hidden");
  }
  report_diffs(diffs, {.width = 60}, {Format::table, true});
  report_diffs(diffs, {.unified = true}, {Format::markdown});
  report_diffs(diffs, {}, {Format::json});
}

}  // namespace

bool check_ptx_tools(const std::string& input) {
  ptx::read_resources(input);
  for (const ptx::Routine& routine : ptx::read_sass(input, {{1, "a.cu"}}))
    verify_rows({{&routine, &routine}, ptx::diff_routines(routine, routine, {})});
  const std::size_t cut = input.find(fuzz_separator);
  std::vector<ptx::Listing> listings;
  try {
    listings.push_back({"a", ptx::parse(input.substr(0, cut))});
    if (cut != std::string::npos) listings.push_back({"b", ptx::parse(input.substr(cut + 1))});
  } catch (const ptx::SyntaxError&) {
    return false;
  }
  check_printing(listings.back());
  report_counts(listings, {}, {});
  check_diff(listings.front(), listings.back());
  return true;
}

}  // namespace twinkern::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  twinkern::test::check_ptx_tools({data, data + size});
  return 0;
}
