// Usage: benchmark_explain DIR [PART...]
//
// A part is `causes`, `level`, `sgemm` or `splits`, the name of one planted pair, or a pair file of
// your own. Without any, the first four are run. Each run's results go to a folder in DIR, so that
// a miss can be looked into.

#include "benchmarks/explain/planted_pairs.hpp"
#include "benchmarks/explain/splits.hpp"
#include "benchmarks/program.hpp"
#include "core/results/remedy_text.hpp"

namespace twinkern {
namespace {

/// The planted gaps are wide, so that a short run shows them.
const Strings brief_run{"--budget", "0.1", "--no-ceilings"};

struct Explained {
  Explanation explanation;
  double took_s = 0;
};

Explained run_explain(Strings target, const Strings& options, const Path& folder) {
  target.insert(target.begin(), {"twinkern", "explain"});
  target.insert(target.end(), options.begin(), options.end());
  const Stopwatch watch;
  const Results results = run_for_results(target, folder);
  Explained explained{results.explanations.at(0), watch.elapsed_s()};
  if (!explained.explanation.main_split())
    throw InputError(explained.explanation.missing.value_or("there is no gap"));
  std::cout << fmt::format("{} on {}, {:.0f} s:\n  {}\n", folder.filename().string(),
                           results.machine.devices.at(0).name, explained.took_s,
                           join(explained.explanation.conclusion, "\n  "))
            << std::flush;
  return explained;
}

bool names_cause(const Remedy& remedy, const PlantedCause& cause) {
  return remedy.kind == cause.kind && Path(remedy.file).filename() == cause.file &&
         std::ranges::count(remedy.lines, cause.line) > 0;
}

void score_causes(Scorecard& card, const std::vector<PlantedPair>& pairs, const Path& folder) {
  Strings missed;
  for (const PlantedPair& pair : pairs) {
    const WrittenPair written = write_pair(pair, true, folder / pair.name);
    const std::vector<Remedy> remedies =
        run_explain({written.pair_file}, brief_run, folder / pair.name).explanation.remedies;
    const auto is_named_first = [&](const PlantedCause& cause) {
      return names_cause(remedies[0], cause);
    };
    if (remedies.empty() || std::ranges::none_of(written.causes, is_named_first))
      missed.push_back(pair.name);
  }
  card.add(fmt::format("the first remedy has the planted kind and line in {} of {} pairs{}{}",
                       pairs.size() - missed.size(), pairs.size(),
                       missed.empty() ? "" : ", not in ", join(missed, ", ")),
           "all but one", missed.size() <= (pairs.size() > 1 ? 1 : 0));
}

void score_level_pairs(Scorecard& card, const Path& folder) {
  std::size_t pairs = 0;
  std::size_t with_remedy = 0;
  for (const PlantedPair& pair : planted_pairs()) {
    if (!pair.is_level_without_cause) continue;
    const Path own = folder / (pair.name + "-level");
    ++pairs;
    if (!run_explain({write_pair(pair, false, own).pair_file}, brief_run, own)
             .explanation.remedies.empty())
      ++with_remedy;
  }
  card.add(fmt::format("{} of {} pairs without a cause get a remedy", with_remedy, pairs), "none",
           with_remedy == 0);
}

void score_port(Scorecard& card, const Strings& target, const Path& folder) {
  const auto [explanation, took_s] = run_explain(target, {}, folder);
  const double share = explanation.explained.value_or(0);
  card.add(fmt::format("{}: {} of the gap is explained", target[0], format_share(share)),
           "80% or more", share >= 0.8);
  card.add(fmt::format("{}: it takes {:.0f} s", target[0], took_s), "under 60 s", took_s < 60);
}

int score_parts(const Path& folder, const Strings& parts) {
  Scorecard card;
  std::vector<PlantedPair> chosen;
  for (const std::string& part : parts) {
    const auto named = std::ranges::find(planted_pairs(), part, &PlantedPair::name);
    if (named != planted_pairs().end()) {
      chosen.push_back(*named);
    } else if (part == "causes") {
      chosen = planted_pairs();
    } else if (part == "level") {
      score_level_pairs(card, folder);
    } else if (part == "sgemm") {
      score_port(card, {"sgemm", "--variant", "matched", "--size", "2048"}, folder / part);
    } else if (part == "splits") {
      score_splits(card, folder);
    } else {
      score_port(card, {part}, folder / Path(part).stem());
    }
  }
  if (!chosen.empty()) score_causes(card, chosen, folder);
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) try {
  if (argc < 2) throw twinkern::InputError("name a folder for the results");
  return twinkern::score_parts(argv[1],
                               argc > 2 ? twinkern::Strings(argv + 2, argv + argc)
                                        : twinkern::Strings{"causes", "level", "sgemm", "splits"});
} catch (const std::exception& error) {
  std::cerr << "benchmark_explain: " << error.what() << '\n';
  return 2;
}
