#include "runner/explain/remedy_search.hpp"

#include <fmt/core.h>

#include <set>

#include "core/util/group_by.hpp"

namespace twinkern {
namespace {

using Attempts = std::vector<Attempt>;
using Sites = std::vector<experiments::Site>;

constexpr std::size_t most_winners = 4;
constexpr std::size_t most_site_groups = 6;
constexpr std::size_t most_combined = 4;
/// The first round may use this share of the time, so that some is left to follow up its winners.
constexpr double first_round_share = 0.65;
/// A part of a change stands for the whole where it keeps this share of the gain.
constexpr double kept_gain = 0.92;

class RemedySearch {
 public:
  RemedySearch(VersionSource& versions, const Proposals& proposals, double gap)
      : versions_(versions),
        proposed_(proposals(Side::slower)),
        controls_(proposals(Side::faster)),
        gap_(gap) {}

  SearchOutcome run() {
    for (Attempt& winner : first_round()) {
      add_control(winner);
      if (!gains_on(winner.net_ratio(), 1)) {
        dismiss(winner.changes[0], Dismissal::helps_both,
                fmt::format("{:.1f}% off the slower side's time, and {:.1f}% off the other's",
                            100 * (1 - winner.ratio), 100 * (1 - winner.control_ratio)));
        helps_both_.insert(winner.changes[0].kind);
        continue;
      }
      outcome_.candidates.push_back({narrowed(winner, {})});
    }
    combine();
    for (const RemedyCandidate& each : outcome_.candidates) {
      std::erase_if(outcome_.dismissed, [&](const DismissedKind& kind) {
        return kind.kind == each.attempt.changes.back().kind->name;
      });
    }
    return std::move(outcome_);
  }

 private:
  /// A version that overtakes the faster side closes the gap, and no more.
  [[nodiscard]] double share_closed(double ratio) const {
    return std::min((1 + gap_) * (1 - ratio) / gap_, 1.0);
  }

  [[nodiscard]] bool gains_on(double ratio, double before) const {
    return ratio < before * (1 - least_gain) && (1 + gap_) * (before - ratio) >= least_share * gap_;
  }

  /// A kind with a variant that was not tried must not pass as harmless.
  static int weight_of(Dismissal outcome) {
    if (outcome == Dismissal::helps_both) return 3;
    if (outcome == Dismissal::untried) return 2;
    return outcome == Dismissal::no_effect ? 1 : 0;
  }

  /// A kind keeps the most telling outcome among its variants.
  void dismiss(const KindChange& tried, Dismissal outcome, const std::string& detail = "") {
    const auto known =
        std::ranges::find(outcome_.dismissed, tried.kind->name, &DismissedKind::kind);
    const DismissedKind fresh{tried.kind->name, tried.kind->title, outcome, detail};
    if (known == outcome_.dismissed.end()) {
      outcome_.dismissed.push_back(fresh);
    } else if (weight_of(outcome) > weight_of(known->outcome)) {
      *known = fresh;
    }
  }

  Attempt build_on(const Attempt& before, const KindChange& change) {
    Attempt attempt{before.changes};
    attempt.changes.push_back(change);
    attempt.version = versions_.build(Side::slower, attempt.changes);
    return attempt;
  }

  void screen(Attempts& attempts) {
    std::vector<std::size_t> numbers;
    for (const Attempt& each : attempts) {
      if (each.version.is_changed_and_runs() && !ratios_.contains(each.version.number))
        numbers.push_back(each.version.number);
    }
    ratios_.merge(versions_.screen(numbers));
    for (Attempt& each : attempts) {
      const bool runs = each.version.fate == Version::Fate::runs;
      each.ratio = runs ? ratios_.at(each.version.number) : std::numeric_limits<double>::infinity();
    }
  }

  static KindChange with_sites(KindChange change, Sites sites) {
    change.change.sites = std::move(sites);
    return change;
  }

  /// Neighbouring sites share a group where there are many, since each group costs a build.
  static std::vector<Sites> groups_of(const Sites& sites) {
    std::vector<Sites> groups(std::min(sites.size(), most_site_groups));
    for (std::size_t i = 0; i < sites.size(); ++i)
      groups[i * groups.size() / sites.size()].push_back(sites[i]);
    return groups;
  }

  static Sites sites_in(const std::vector<Sites>& groups,
                        const std::function<bool(std::size_t)>& takes) {
    Sites sites;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (takes(i)) sites.insert(sites.end(), groups[i].begin(), groups[i].end());
    }
    return sites;
  }

  /// One site that the scanner has misread must not hide what the others gain.
  Attempt without_broken_sites(Attempt whole) {
    const KindChange change = whole.changes[0];
    const std::vector<Sites> groups = groups_of(change.change.sites);
    Sites sound;
    for (const Sites& group : groups.size() > 1 ? groups : std::vector<Sites>()) {
      if (versions_.spent() < first_round_share &&
          build_on({}, with_sites(change, group)).version.is_changed_and_runs())
        sound.insert(sound.end(), group.begin(), group.end());
    }
    return sound.empty() ? whole : build_on({}, with_sites(change, sound));
  }

  /// Gives each kind's best attempt among those that gain on `before`, the best first.
  [[nodiscard]] Attempts best_of_kinds(Attempts attempts, double before) const {
    std::erase_if(attempts, [&](const Attempt& each) { return !gains_on(each.ratio, before); });
    Attempts best;
    for (const Attempts& variants :
         group_by(attempts, [](const Attempt& each) { return each.changes.back().kind->name; })) {
      const Attempt* chosen = variants.data();
      for (const Attempt& each : variants) {
        if (share_closed(each.ratio) > share_closed(chosen->ratio) + least_share) chosen = &each;
      }
      best.push_back(*chosen);
    }
    std::ranges::stable_sort(best, std::greater(),
                             [&](const Attempt& each) { return share_closed(each.ratio); });
    return best;
  }

  Attempts first_round() {
    Attempts attempts;
    for (const KindChange& change : proposed_) {
      if (versions_.spent() >= first_round_share) {
        dismiss(change, Dismissal::untried, "--experiment-time was used up");
      } else {
        attempts.push_back(build_on({}, change));
      }
    }
    std::set<std::size_t> seen;
    Attempts distinct;
    for (Attempt& attempt : attempts) {
      if (attempt.version.fate != Version::Fate::runs) attempt = without_broken_sites(attempt);
      const Version& version = attempt.version;
      if (version.fate != Version::Fate::runs) {
        dismiss(attempt.changes[0],
                version.fate == Version::Fate::changes_answer ? Dismissal::changes_answer
                                                              : Dismissal::does_not_run,
                version.reason);
      } else if (!version.is_changed_and_runs()) {
        dismiss(attempt.changes[0], Dismissal::no_effect, "the compiler makes the same code of it");
      } else if (seen.insert(version.number).second) {
        distinct.push_back(attempt);
      }
    }
    screen(distinct);
    std::ranges::stable_sort(distinct, {}, [&](const Attempt& each) {
      return gains_on(each.ratio, 1) ? 0 : each.ratio;
    });
    for (const Attempt& each : distinct) note_no_effect(each);
    Attempts winners = best_of_kinds(distinct, 1);
    for (std::size_t i = most_winners; i < winners.size(); ++i) {
      dismiss(winners[i].changes[0], Dismissal::untried,
              "it gains less than others, and was not followed up");
    }
    winners.resize(std::min(winners.size(), most_winners));
    return winners;
  }

  void note_no_effect(const Attempt& attempt) {
    if (std::isinf(attempt.ratio))
      return dismiss(attempt.changes[0], Dismissal::does_not_run, "it failed while it was timed");
    dismiss(attempt.changes[0], Dismissal::no_effect,
            fmt::format("the time changes by {:+.1f}%", 100 * (attempt.ratio - 1)));
  }

  void add_control(Attempt& attempt) {
    std::vector<KindChange> same;
    for (const KindChange& own : attempt.changes) {
      const auto twin = std::ranges::find_if(controls_, [&](const KindChange& each) {
        return each.kind == own.kind && each.change.variant == own.change.variant;
      });
      if (twin != controls_.end()) same.push_back(*twin);
    }
    if (same.empty()) return;
    Attempts control{{same, versions_.build(Side::faster, same)}};
    screen(control);
    if (!gains_on(control[0].ratio, 1)) return;
    attempt.control = control[0].version.number;
    attempt.control_ratio = control[0].ratio;
  }

  static Attempt called_unnarrowed(Attempt whole) {
    whole.changes.back().change.advice += " Time ran out before the lines were narrowed down.";
    return whole;
  }

  /// Keeps the sites that gain by themselves. Where those fall short, it keeps those too without
  /// which the rest gains less.
  Attempt narrowed(const Attempt& whole, const Attempt& before) {
    const KindChange& change = whole.changes.back();
    const std::vector<Sites> groups = groups_of(change.change.sites);
    if (groups.size() < 2) return whole;
    const auto kept_share = [&](const Attempt& part) {
      return (before.ratio - part.ratio) / (before.ratio - whole.ratio);
    };
    const auto build_of = [&](const std::function<bool(std::size_t)>& takes) {
      return build_on(before, with_sites(change, sites_in(groups, takes)));
    };
    std::vector<bool> is_kept(groups.size());
    for (const bool leaves_one_out : {false, true}) {
      Attempts parts;
      std::vector<std::size_t> tested;
      for (std::size_t k = 0; k < groups.size(); ++k) {
        if (versions_.spent() >= 1) return called_unnarrowed(whole);
        if (is_kept[k]) continue;
        tested.push_back(k);
        parts.push_back(build_of([&](std::size_t i) { return (i == k) != leaves_one_out; }));
      }
      screen(parts);
      for (std::size_t i = 0; i < parts.size(); ++i)
        is_kept[tested[i]] =
            leaves_one_out ? kept_share(parts[i]) < kept_gain : kept_share(parts[i]) > least_share;
      if (std::ranges::count(is_kept, false) == 0) return whole;
      if (std::ranges::count(is_kept, true) == 0) continue;
      Attempts subset{build_of([&](std::size_t i) -> bool { return is_kept[i]; })};
      screen(subset);
      if (kept_share(subset[0]) < kept_gain) continue;
      subset[0].control = whole.control;
      subset[0].control_ratio = whole.control_ratio;
      return subset[0];
    }
    return whole;
  }

  static bool has_kind(const Attempt& attempt, const experiments::Kind* kind) {
    return std::ranges::count(attempt.changes, kind, &KindChange::kind) > 0;
  }

  /// Adds to `chain` the change that gains most on top of it. One cause can hide another, so while
  /// much of the gap is open, the kinds that gained nothing alone are tried again.
  bool extend(Attempt& chain, const std::vector<KindChange>& winners) {
    Attempts attempts;
    const auto add = [&](const KindChange& change) {
      if (!has_kind(chain, change.kind) && !helps_both_.contains(change.kind) &&
          versions_.spent() < 1)
        attempts.push_back(build_on(chain, change));
    };
    const auto is_winner = [&](const experiments::Kind* kind) {
      return std::ranges::count(winners, kind, &KindChange::kind) > 0;
    };
    const double open = (1 + gap_) * chain.net_ratio() - 1;
    if (open < least_gain || open < least_share * gap_ / 2) return false;
    std::ranges::for_each(winners, add);
    for (const KindChange& change :
         open > least_share * gap_ ? proposed_ : std::vector<KindChange>()) {
      if (!is_winner(change.kind)) add(change);
    }
    screen(attempts);
    for (Attempt& attempt : best_of_kinds(attempts, chain.ratio)) {
      if (versions_.spent() >= 1) break;
      add_control(attempt);
      if (!gains_on(attempt.net_ratio(), chain.net_ratio())) continue;
      if (!is_winner(attempt.changes.back().kind)) {
        attempt = narrowed(attempt, chain);
        outcome_.candidates.push_back({attempt, chain});
      }
      chain = attempt;
      return true;
    }
    return false;
  }

  void combine() {
    if (outcome_.candidates.empty()) return;
    std::vector<KindChange> winners;
    Attempt chain = outcome_.candidates[0].attempt;
    for (const RemedyCandidate& each : outcome_.candidates) {
      winners.push_back(each.attempt.changes[0]);
      if (is_better(each.attempt, chain)) chain = each.attempt;
    }
    while (chain.changes.size() < most_combined && extend(chain, winners)) {
    }
    outcome_.patched = mechanical_part_of(chain);
    for (const RemedyCandidate& each : outcome_.candidates) {
      if (!outcome_.patched && each.before.changes.empty())
        outcome_.patched = mechanical_part_of(each.attempt);
    }
    if (chain.changes.size() == 1 && winners.size() > 1) {
      Attempts all{{winners, versions_.build(Side::slower, winners)}};
      screen(all);
      if (std::isinf(all[0].ratio)) return;
      add_control(chain = all[0]);
    }
    if (chain.changes.size() > 1) outcome_.together = chain;
  }

  /// Two that close the gap alike are told apart as they will be ranked.
  [[nodiscard]] bool is_better(const Attempt& a, const Attempt& b) const {
    const double lead = share_closed(a.net_ratio()) - share_closed(b.net_ratio());
    if (std::abs(lead) > least_share / 2) return lead > 0;
    const auto preference = [](const Attempt& each) {
      return std::tuple(each.control.has_value(), !each.version.output.is_same,
                        each.changes[0].kind);
    };
    return preference(a) < preference(b);
  }

  /// A patch takes only edits that pass verification.
  std::optional<Attempt> mechanical_part_of(const Attempt& chain) {
    std::vector<KindChange> changes = chain.changes;
    std::erase_if(changes, [](const KindChange& each) { return !each.change.is_mechanical(); });
    for (int pass = 0; pass < 2 && !changes.empty(); ++pass) {
      const Version version = changes.size() == chain.changes.size()
                                  ? chain.version
                                  : versions_.build(Side::slower, changes);
      if (version.is_changed_and_runs() && versions_.verify(version.number))
        return Attempt{changes, version};
      if (std::erase_if(changes,
                        [](const KindChange& each) { return each.kind->may_change_answer; }) == 0)
        break;
    }
    return std::nullopt;
  }

  VersionSource& versions_;
  std::vector<KindChange> proposed_;
  std::vector<KindChange> controls_;
  double gap_;
  std::map<std::size_t, double> ratios_{{0, 1}, {1, 1}};
  std::set<const experiments::Kind*> helps_both_;
  SearchOutcome outcome_;
};

}  // namespace

SearchOutcome search_remedies(VersionSource& versions, const Proposals& proposals, double gap) {
  return RemedySearch(versions, proposals, gap).run();
}

}  // namespace twinkern
