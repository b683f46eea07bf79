// Usage: benchmark_report [DIR]
//
// This measures how long the FDTD study's report takes to write, and how long one of 10,000 cases
// takes to write and to use in each browser. It must run from the root of the checkout, where its
// data lies. DIR keeps the 10,000 cases and their report.

#include "benchmarks/program.hpp"
#include "benchmarks/target.hpp"
#include "core/system/host.hpp"
#include "core/util/enums.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/many_cases.hpp"

namespace twinkern {
namespace {

void add_time(Scorecard& card, const std::string& what, double most_s,
              const std::function<void()>& act) {
  const Stopwatch watch;
  act();
  const double seconds = watch.elapsed_s();
  card.add(fmt::format("{}: {:.2f} s", what, seconds), fmt::format("under {}", most_s),
           seconds < most_s);
}

/// Runs twinkern, and gives the lines of its messages.
Strings run_twinkern(Strings arguments) {
  arguments.insert(arguments.begin(), programs_folder() / "twinkern");
  const ProcessResult result = run_process(arguments);
  if (result.status != 0) throw InputError(result.err);
  return split(trim(result.err), '\n');
}

void score_study_report(Scorecard& card, const std::string& what, const Path& folder) {
  Strings warnings;
  add_time(card, "writing the report of " + what, 4,
           [&] { warnings = run_twinkern({"report", folder}); });
  std::erase_if(warnings, [](const std::string& line) {
    return line.starts_with("twinkern: the report is ");
  });
  card.add(fmt::format("{} warnings", warnings.size()), "none", warnings.empty());
  for (const std::string& warning : warnings) std::cout << "        " << warning << '\n';
}

void score_studies(Scorecard& card) {
  const TempFolder scratch;
  run_twinkern({"study", "fdtd-apis", "--quick", "-o", scratch.path() / "quick"});
  score_study_report(card, "the quick FDTD study", scratch.path() / "quick");
  test::write_study_with_code(scratch.path() / "whole");
  score_study_report(card, "the H100's whole FDTD study", scratch.path() / "whole");
}

void score_in_browser(Scorecard& card, const Path& page, test::BrowserKind kind) {
  if (const std::string why = test::why_absent(kind); !why.empty()) throw InputError(why);
  test::Browser browser(kind);
  const auto add = [&](const std::string& what, double most_s, const std::function<void()>& act) {
    add_time(card, what + " in " + name_of(kind) + ", until it is drawn", most_s, [&] {
      act();
      browser.value("new Promise(done => requestAnimationFrame(() => setTimeout(done)))");
    });
  };
  add("opening", 5, [&] { browser.open(page); });
  add("sorting a table", 1, [&] { browser.click("#times th:nth-child(4)"); });
  add("the first click on a row", 1, [&] { browser.click("#times tbody td"); });
  card.add(fmt::format("{} script errors", browser.errors.size()), "none", browser.errors.empty());
}

int score(const Path& folder) {
  test::write_many_cases(folder, 10000, true);
  Scorecard card;
  score_studies(card);
  add_time(card, "writing the report of 10,000 cases", 5,
           [&] { run_twinkern({"report", folder}); });
  const Path page = absolute(folder) / "report.html";
  std::cout << fmt::format("        from {} of results to a page of {}\n",
                           format_bytes(static_cast<double>(file_size(folder / "results.json"))),
                           format_bytes(static_cast<double>(file_size(page))));
  add_time(card, "comparing the results with themselves", 10,
           [&] { run_twinkern({"compare", folder, folder}); });
  for (const auto kind : {test::BrowserKind::chromium, test::BrowserKind::firefox})
    score_in_browser(card, page, kind);
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) try {
  const twinkern::TempFolder scratch;
  return twinkern::score(argc > 1 ? argv[1] : scratch.path());
} catch (const std::exception& error) {
  std::cerr << "benchmark_report: " << error.what() << '\n';
  return 2;
}
