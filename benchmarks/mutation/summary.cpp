#include "benchmarks/mutation/summary.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "benchmarks/target.hpp"

namespace twinkern::mutation {
namespace {

using Mutants = std::vector<MutantVerdict>;
using Names = std::set<std::string>;

constexpr std::size_t least_pairs = 30;
constexpr std::size_t least_changing_mutants = 200;
constexpr double least_caught_percent = 98;

bool is_caught(const MutantVerdict& mutant) { return mutant.status == 1; }

Mutants those(Mutants mutants, const std::function<bool(const MutantVerdict&)>& is_wanted) {
  std::erase_if(mutants, std::not_fn(is_wanted));
  return mutants;
}

Mutants with_effect(const Mutants& mutants, Effect effect) {
  return those(mutants, [&](const MutantVerdict& each) { return each.effect == effect; });
}

double percent(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

std::string first_line(const std::string& text) { return split(text, '\n').at(0); }

std::string size_of(const MutantVerdict& mutant) {
  const Change& change = mutant.change;
  if (mutant.effect == Effect::fault) return "it crashes, hangs or overruns in f64";
  if (mutant.effect == Effect::unknown) return "outputs are missing";
  if (change.place.empty()) return "no value moves";
  return fmt::format(
      "{} moves by {:.3g} ulps, {:.3g} times its rounding; {} of {} values are beyond",
      change.place, change.ulps, change.roundings, change.beyond_rounding, change.values);
}

void list_mutants(const std::string& title, const Mutants& mutants) {
  std::cout << fmt::format("\n{}: {}\n", title, mutants.size());
  for (const MutantVerdict& each : mutants) {
    std::cout << fmt::format("- {}\n  {}; status {}; the old rule {} it\n", each.description,
                             size_of(each), each.status, each.fails_old_rule ? "fails" : "passes");
    if (!each.reason.empty()) std::cout << "  " << first_line(each.reason) << '\n';
  }
}

void print_shares(const std::string& title, const Mutants& mutants) {
  const std::size_t caught = those(mutants, is_caught).size();
  const std::size_t old = those(mutants, &MutantVerdict::fails_old_rule).size();
  std::cout << fmt::format("{:<44}{:>8}{:>8} ({:5.1f}%){:>8} ({:5.1f}%)\n", title, mutants.size(),
                           caught, percent(caught, mutants.size()), old,
                           percent(old, mutants.size()));
}

/// A rule that fails a right pair in f32 also fails its mutants, which is no merit.
void print_table(const Mutants& changing, const Mutants& harmless, const Names& failed_in_f32) {
  std::cout << fmt::format("\n{:<44}{:>8}{:>17}{:>17}\n", "", "mutants", "twinkern fails",
                           "old rule fails");
  print_shares("changed by more than rounding", changing);
  print_shares("  in pairs that both rules pass when right", those(changing, [&](const auto& each) {
                 return !failed_in_f32.contains(each.pair);
               }));
  print_shares("  by a crash, a hang or an overrun", with_effect(changing, Effect::fault));
  print_shares("  by under 100 times the rounding",
               those(with_effect(changing, Effect::changed),
                     [](const auto& each) { return each.change.roundings < 100; }));
  std::map<std::string, Mutants> by_kind;
  for (const MutantVerdict& each : changing) by_kind[each.kind].push_back(each);
  for (const auto& [kind, some] : by_kind) print_shares("  of the kind: " + kind, some);
  print_shares(fmt::format("within {} times the rounding", rounding_multiple), harmless);
}

struct RightTally {
  Names pairs;
  Names failed;
  Names failed_by_old_rule;
  Names failed_in_f32;  ///< A pair is listed here if either rule fails it.
};

RightTally list_false_failures(const std::vector<RightVerdict>& rights) {
  RightTally tally;
  std::cout << "False failures of right pairs\n";
  for (const RightVerdict& each : rights) {
    tally.pairs.insert(each.pair);
    if (each.status == 0 && !each.fails_old_rule) continue;
    if (each.precision == "f32") tally.failed_in_f32.insert(each.pair);
    if (each.fails_old_rule) tally.failed_by_old_rule.insert(each.pair);
    if (each.status != 0) tally.failed.insert(each.pair);
    std::cout << fmt::format("- {} in {}: status {}; the old rule {} it\n", each.pair,
                             each.precision, each.status, each.fails_old_rule ? "fails" : "passes");
    if (each.status != 0) std::cout << "  " << first_line(each.reason) << '\n';
  }
  return tally;
}

}  // namespace

int print_summary(const std::vector<RightVerdict>& rights, const Mutants& mutants) {
  const RightTally right = list_false_failures(rights);
  const Mutants changing = those(mutants, [](const MutantVerdict& each) {
    return each.effect == Effect::changed || each.effect == Effect::fault;
  });
  const Mutants harmless = with_effect(mutants, Effect::within_rounding);
  const Mutants unknown = with_effect(mutants, Effect::unknown);
  const std::size_t uncompiled = with_effect(mutants, Effect::not_compiled).size();
  list_mutants("Missed mutants", those(changing, std::not_fn(is_caught)));
  list_mutants("Mutants within rounding that were failed", those(harmless, is_caught));
  list_mutants("Mutants that could not be judged", unknown);
  print_table(changing, harmless, right.failed_in_f32);
  std::cout << fmt::format("\n{} mutants compiled, and {} more did not.\n\n",
                           mutants.size() - uncompiled, uncompiled);

  Scorecard card;
  card.add(fmt::format("{} of {} right pairs fail in {} runs; with a tolerance of 64 epsilons, {}",
                       right.failed.size(), right.pairs.size(), rights.size(),
                       right.failed_by_old_rule.size()),
           fmt::format("0 of at least {}", least_pairs),
           right.failed.empty() && right.pairs.size() >= least_pairs);
  const double caught = percent(those(changing, is_caught).size(), changing.size());
  card.add(
      fmt::format("{:.1f}% of {} changing mutants are caught; with 64 epsilons, {:.1f}%", caught,
                  changing.size(),
                  percent(those(changing, &MutantVerdict::fails_old_rule).size(), changing.size())),
      fmt::format("{}% of at least {}", least_caught_percent, least_changing_mutants),
      caught >= least_caught_percent && changing.size() >= least_changing_mutants);
  card.add_without_target(fmt::format("{} of {} mutants that change nothing beyond rounding fail",
                                      those(harmless, is_caught).size(), harmless.size()));
  card.add(fmt::format("{} mutants could not be judged", unknown.size()), "0", unknown.empty());
  return card.exit_status();
}

}  // namespace twinkern::mutation
