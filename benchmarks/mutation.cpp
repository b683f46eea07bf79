// Usage: benchmark_mutation [OPTIONS] [-- ARGUMENTS OF TWINKERN RUN]
//
// This measures how well the default rule of verification tells right ports from wrong ones. A rule
// can err both ways, so it runs the right pairs of benchmarks/pairs/ and then copies of them with a
// mistake of one token.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <atomic>
#include <future>
#include <thread>

#include "benchmarks/mutation/summary.hpp"
#include "benchmarks/program.hpp"

namespace twinkern::mutation {
namespace {

struct Options {
  Program program{programs_folder() / "twinkern", 30};
  Path folder = "benchmarks/pairs";
  std::string filter;
  std::size_t mutants = 400;
  std::uint64_t seed = 1;
  unsigned jobs = std::max(1U, std::thread::hardware_concurrency());
  bool lists = false;
};

void in_parallel(const std::string& what, std::size_t count, unsigned jobs,
                 const std::function<void(std::size_t)>& step) {
  const Stopwatch watch;
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(jobs);
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t i = next++; i < count; i = next++) {
        if (i % 50 == 0)
          std::cerr << fmt::format("{} of {} {} after {:.0f} s\n", i, count, what,
                                   watch.elapsed_s());
        step(i);
      }
    });
  }
  for (std::future<void>& worker : workers) worker.get();
}

/// A draw holds several mistakes because some do not compile. The first that does is the mutant.
struct Draw {
  std::size_t pair = 0;
  std::vector<Mistake> mistakes{};
};

/// The pairs take turns. No two draws share a mistake, so the jobs' order changes nothing.
std::vector<Draw> draw_mutants(const std::vector<Pair>& pairs, const Options& options) {
  std::vector<Draw> draws(options.mutants);
  for (std::size_t pair = 0; pair < std::min(pairs.size(), draws.size()); ++pair) {
    std::size_t at = pair;
    for (Mistake& mistake : possible_mistakes(pairs[pair], options.seed)) {
      draws[at].pair = pair;
      draws[at].mistakes.push_back(std::move(mistake));
      at = at + pairs.size() < draws.size() ? at + pairs.size() : pair;
    }
  }
  std::erase_if(draws, [](const Draw& draw) { return draw.mistakes.empty(); });
  return draws;
}

std::vector<RightRuns> run_right_pairs(const std::vector<Pair>& pairs, const Options& options) {
  std::vector<RightRuns> runs(pairs.size());
  in_parallel("right pairs", pairs.size(), options.jobs, [&](std::size_t i) {
    runs[i].f32 = options.program.run_right(pairs[i], "f32");
    if (pairs[i].follows_precision) runs[i].f64 = options.program.run_right(pairs[i], "f64");
  });
  return runs;
}

std::vector<MutantVerdict> run_mutants(const std::vector<Pair>& pairs,
                                       const std::vector<RightRuns>& right, std::vector<Draw> draws,
                                       const Options& options) {
  // A pair whose right run saved no outputs gets no mutants, since the oracle needs those outputs.
  std::erase_if(draws, [&](const Draw& draw) {
    return !right[draw.pair].f32.has_both_outputs() ||
           (pairs[draw.pair].follows_precision && !right[draw.pair].f64.has_both_outputs());
  });
  std::vector<std::vector<MutantVerdict>> tries(draws.size());
  in_parallel("mutants", draws.size(), options.jobs, [&](std::size_t i) {
    const std::size_t pair = draws[i].pair;
    for (const Mistake& mistake : draws[i].mistakes) {
      tries[i].push_back(judge_mutant(options.program, pairs[pair], right[pair], mistake));
      if (tries[i].back().effect != Effect::not_compiled) break;
    }
  });
  std::vector<MutantVerdict> verdicts;
  for (const auto& some : tries) verdicts.insert(verdicts.end(), some.begin(), some.end());
  std::ranges::stable_sort(verdicts, {}, &MutantVerdict::pair);
  return verdicts;
}

int score(const Options& options) {
  const std::vector<Pair> pairs = read_corpus(options.folder, options.filter);
  const std::vector<Draw> draws = draw_mutants(pairs, options);
  if (options.lists) {
    for (const Draw& draw : draws)
      std::cout << describe(pairs[draw.pair], draw.mistakes[0]) << '\n';
    return 0;
  }
  const std::vector<RightRuns> runs = run_right_pairs(pairs, options);
  std::vector<RightVerdict> rights;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    rights.push_back(judge_right(pairs[i], "f32", runs[i].f32));
    if (pairs[i].follows_precision) rights.push_back(judge_right(pairs[i], "f64", runs[i].f64));
  }
  return print_summary(rights, run_mutants(pairs, runs, draws, options));
}

int parse_and_score(int argc, char** argv) {
  Options options;
  CLI::App app("Counts the right pairs that twinkern fails, and the mistakes that it catches");
  app.option_defaults()->always_capture_default();
  app.add_option("--program", options.program.path, "the twinkern to judge");
  app.add_option("--pairs", options.folder, "the folder of right pairs");
  app.add_option("--filter", options.filter, "a regular expression that a pair's name must hold");
  app.add_option("--mutants", options.mutants, "how many are to compile")
      ->check(CLI::Range(0, 1000000));
  app.add_option("--seed", options.seed, "of the choice of mutants");
  app.add_option("--jobs", options.jobs,
                 "runs at a time; on a GPU, more than 1 needs TWINKERN_ROUGH=1")
      ->check(CLI::Range(1, 1024));
  app.add_option("--timeout", options.program.timeout_s, "seconds for one case")
      ->check(CLI::PositiveNumber);
  app.add_flag("--list", options.lists, "print the mutants, and run nothing");
  app.add_option("arguments", options.program.arguments, "after --, for each `twinkern run`");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return score(options);
}

}  // namespace
}  // namespace twinkern::mutation

int main(int argc, char** argv) try {
  return twinkern::mutation::parse_and_score(argc, argv);
} catch (const std::exception& error) {
  std::cerr << "benchmark_mutation: " << error.what() << '\n';
  return 2;
}
