// Usage: benchmark_report [DIR]
//
// This measures how long a report of 10,000 cases takes to write, and to use in Chromium. It must
// run from the root of the checkout, where its data lies. DIR keeps the cases and the report.

#include "benchmarks/program.hpp"
#include "benchmarks/target.hpp"
#include "core/system/host.hpp"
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

void score_in_browser(Scorecard& card, const Path& page) {
  test::Browser browser;
  const auto add = [&](const std::string& what, double most_s, const std::function<void()>& act) {
    add_time(card, what + ", until it is drawn", most_s, [&] {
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
  const Path program = programs_folder() / "twinkern";
  const auto run = [&](const Strings& command) {
    const ProcessResult result = run_process(command);
    if (result.status != 0) throw InputError(result.err);
  };
  Scorecard card;
  add_time(card, "writing the report", 5, [&] { run({program, "report", folder}); });
  const Path page = absolute(folder) / "report.html";
  std::cout << fmt::format("        from {} of results to a page of {}\n",
                           format_bytes(static_cast<double>(file_size(folder / "results.json"))),
                           format_bytes(static_cast<double>(file_size(page))));
  add_time(card, "comparing the results with themselves", 10,
           [&] { run({program, "compare", folder, folder}); });
  score_in_browser(card, page);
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
