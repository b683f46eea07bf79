#include "runner/explain/remedies.hpp"

#include <fmt/format.h>

#include <set>

#include "core/timing/placements.hpp"

namespace twinkern {
namespace {

/// Remedies whose shares lie this close are ranked by how surely they are the cause, and by what
/// they cost the answer.
constexpr double level_shares = 0.03;
/// Wide intervals make shares level only up to this distance.
constexpr double distant_shares = 0.1;

using Times = std::map<std::size_t, Timing>;

struct LastTiming {
  Times times;
  Estimate whole_gap;
  VersionSource& versions;
};

/// Gives the product of the times, each to its power, from repeats that were taken side by side.
Estimate product_of(const Times& times, const std::vector<std::pair<std::size_t, double>>& powers) {
  const bool has_placements = times.at(0).placements_s.size() > 1;
  std::vector<double> products;
  for (const auto& [number, power] : powers) {
    const Timing& time = times.at(number);
    const std::vector<double>& repeats = has_placements ? time.placements_s : time.samples_s;
    products.resize(repeats.size(), 1);
    for (std::size_t i = 0; i < repeats.size(); ++i) products[i] *= std::pow(repeats[i], power);
  }
  return has_placements ? estimate_over_placements(products) : estimate_median(products);
}

std::optional<Trial> trial_of(const Attempt& attempt, const Attempt& before,
                              const LastTiming& timing) {
  const Times& times = timing.times;
  const std::size_t own = attempt.version.number;
  const std::size_t other = attempt.control.value_or(1);
  const std::size_t own_before = before.version.number;
  const std::size_t other_before = before.control.value_or(1);
  for (const std::size_t number : {own, other, own_before, other_before}) {
    if (!times.contains(number)) return std::nullopt;
  }
  const Estimate whole = product_of(times, {{0, 1}, {1, -1}});
  if (whole.median < 1 + least_gain) return std::nullopt;
  const double ratio_before = product_of(times, {{own_before, 1}, {other_before, -1}}).median;
  const Estimate step =
      product_of(times, {{own, 1}, {other, -1}, {own_before, -1}, {other_before, 1}});
  const Estimate after = product_of(times, {{own, 1}, {other, -1}});
  // Where these rounds show less of the gap than the run did, no remedy has closed the rest.
  const bool has_shrunk = whole.high - 1 < timing.whole_gap.low;
  const double gap = has_shrunk ? timing.whole_gap.median : whole.median - 1;
  const double gain = ratio_before * (1 - step.median);
  // The share is a quotient of two estimates, whose errors add in squares.
  const double reach = std::hypot(ratio_before * (step.high - step.median),
                                  gain * (whole.high - whole.median) / gap);
  const auto share_of = [&](double part) {
    return std::clamp(part, 0.0, std::max(ratio_before - 1, 0.0)) / gap;
  };
  Trial trial{share_of(gain),
              share_of(gain - reach),
              share_of(gain + reach),
              ratio_before - 1,
              {after.median - 1, after.low - 1, after.high - 1}};
  if (step.median > 1 - least_gain || step.high >= 1) trial.closes = 0;
  if (attempt.control) trial.other_side_gain = 1 - product_of(times, {{other, 1}, {1, -1}}).median;
  trial.same_output = attempt.version.output.is_same;
  trial.error = trial.same_output ? 0 : attempt.version.output.largest;
  trial.has_reference = attempt.version.has_reference;
  trial.verified = trial.closes > 0 && timing.versions.verify(own);
  return trial;
}

Strings kinds_in(const Attempt& attempt) {
  Strings kinds;
  for (const KindChange& each : attempt.changes) kinds.push_back(each.kind->name);
  return kinds;
}

std::optional<Combination> combination_of(const std::optional<Attempt>& attempt,
                                          const LastTiming& timing) {
  const std::optional<Trial> trial = attempt ? trial_of(*attempt, {}, timing) : std::nullopt;
  if (!attempt || !trial || trial->closes <= 0) return std::nullopt;
  return Combination{*trial, kinds_in(*attempt)};
}

bool has_only_remedies(const Attempt& attempt, const Explanation& explanation) {
  return std::ranges::all_of(kinds_in(attempt), [&](const std::string& kind) {
    return std::ranges::count(explanation.remedies, kind, &Remedy::kind) > 0;
  });
}

std::optional<Attempt> first_ranked_edit(const SearchOutcome& found,
                                         const Explanation& explanation) {
  for (const Remedy& remedy : explanation.remedies) {
    for (const RemedyCandidate& each : found.candidates) {
      if (remedy.is_mechanical && remedy.verified && kinds_in(each.attempt) == Strings{remedy.kind})
        return Attempt{each.attempt.changes, each.attempt.version};
    }
  }
  return std::nullopt;
}

/// The search chose by rough times, while the user reads the ranks of the last timing. So its
/// choice stands only where it combines remedies that are faster there than the first alone.
std::optional<Attempt> attempt_to_patch(const SearchOutcome& found, const Explanation& explanation,
                                        const Times& times) {
  std::optional<Attempt> single = first_ranked_edit(found, explanation);
  if (!found.patched || !has_only_remedies(*found.patched, explanation)) return single;
  if (!single) return found.patched;
  const std::size_t combined = found.patched->version.number;
  const bool is_faster =
      found.patched->changes.size() > 1 && times.contains(combined) &&
      product_of(times, {{combined, 1}, {single->version.number, -1}}).median < 1;
  return is_faster ? found.patched : single;
}

void rank(std::vector<Remedy>& remedies) {
  const auto preference = [](const Remedy& remedy) {
    const auto& kinds = experiments::all_kinds();
    return std::tuple(remedy.other_side_gain.has_value(), !remedy.same_output,
                      std::ranges::find(kinds, remedy.kind, &experiments::Kind::name));
  };
  std::ranges::stable_sort(remedies, std::greater(), [](const Remedy& each) {
    return std::pair(each.after.empty(), each.closes);
  });
  for (auto first = remedies.begin(); first != remedies.end(); ++first) {
    const auto end = std::find_if(first, remedies.end(), [&](const Remedy& each) {
      return each.after != first->after || each.closes < first->closes - distant_shares ||
             (each.closes < first->closes - level_shares && each.high < first->low);
    });
    const auto best = std::ranges::min_element(first, end, {}, preference);
    std::rotate(first, best, best + 1);
  }
}

std::string names_of_sites(const experiments::Change& change) {
  Strings names;
  for (const experiments::Site& site : change.sites) {
    for (const std::string& name : split(site.name, ',')) {
      if (!name.empty()) add_unique(names, name);
    }
  }
  if (names.size() == 2) return join(names, " and ");
  return some_of(names, 3);
}

bool edits_file_of(const experiments::Change& change, const experiments::SideCode& side) {
  const auto is_in_side = [&](const source::Edit& edit) {
    return std::ranges::any_of(side.files(), [&](const source::File& file) {
      return Path(file.path).lexically_normal() == Path(edit.file).lexically_normal();
    });
  };
  return std::ranges::any_of(change.sites, [&](const experiments::Site& site) {
    return std::ranges::any_of(site.edits, is_in_side);
  });
}

void add_suspects(std::vector<Suspect>& suspects, const experiments::SideCode& own,
                  const experiments::SideCode& other) {
  const std::uint64_t total = own.executed(experiments::any_instruction);
  Strings seen;
  for (const KindChange& change : proposals_for(own, other)) {
    const auto executed_in = [&](const experiments::SideCode& side) {
      return side.executed([&](const PlacedInstruction& each) {
        return change.kind->bears_on(each, side.language());
      });
    };
    if (change.kind->bears_on == nullptr || change.change.is_speculative ||
        contains(seen, change.kind->name))
      continue;
    seen.push_back(change.kind->name);
    const std::uint64_t here = executed_in(own);
    const std::uint64_t there = executed_in(other);
    // A surplus counts where it is half as much again, and a hundredth of all that the side runs.
    if (2 * here > 3 * there && 100 * (here - there) >= total)
      suspects.push_back(
          {describe_change(change, own.profiled().original.spec.contender), here, there});
  }
}

}  // namespace

std::vector<KindChange> proposals_for(const experiments::SideCode& own,
                                      const experiments::SideCode& other) {
  std::vector<KindChange> all;
  for (const experiments::Kind& kind : experiments::all_kinds()) {
    for (experiments::Change& change : kind.propose(own, other)) {
      // No option bears on a contender that is given as PTX.
      if (change.sites.empty() || (own.files().empty() && !change.block)) continue;
      change.edits_shared_file = edits_file_of(change, other);
      if (change.edits_shared_file)
        change.advice += " The other side shares the file, and was left as it is.";
      all.push_back({&kind, std::move(change)});
    }
  }
  return all;
}

SourceCause describe_change(const KindChange& change, const std::string& contender) {
  const std::string names = names_of_sites(change.change);
  SourceCause cause{.kind = change.kind->name,
                    .contender = contender,
                    .cause = replace_all(change.change.cause, "{}", names),
                    .change = replace_all(change.change.advice, "{}", names)};
  std::map<std::string, std::set<std::uint64_t>> lines;
  for (const experiments::Site& site : change.change.sites) {
    for (const source::Place& place : site.places) {
      if (cause.file.empty()) cause.file = place.file;
      lines[place.file].insert(place.line);
    }
  }
  for (const auto& [file, numbers] : lines) {
    if (file == cause.file) {
      cause.lines.assign(numbers.begin(), numbers.end());
    } else {
      cause.elsewhere.push_back(fmt::format("{}:{}", file, fmt::join(numbers, ",")));
    }
  }
  return cause;
}

source::Edits measure_remedies(const SearchOutcome& found, VersionSource& versions,
                               const std::string& contender, const Estimate& whole_gap,
                               Explanation& explanation) {
  explanation.dismissed = found.dismissed;
  if (found.candidates.empty()) return {};
  std::vector<std::size_t> numbers;
  const auto add = [&](const Attempt& attempt) {
    numbers.insert(numbers.end(), {attempt.version.number, attempt.control.value_or(1)});
  };
  for (const RemedyCandidate& candidate : found.candidates) {
    add(candidate.attempt);
    add(candidate.before);
  }
  add(found.together.value_or(Attempt()));
  add(found.patched.value_or(Attempt()));
  const LastTiming timing{versions.measure(numbers), whole_gap, versions};
  for (const auto& [attempt, before] : found.candidates) {
    const KindChange& change = attempt.changes.back();
    const std::optional<Trial> trial = trial_of(attempt, before, timing);
    if (trial && trial->closes >= least_share / 2) {
      explanation.remedies.push_back({describe_change(change, contender), *trial, kinds_in(before),
                                      change.change.is_mechanical()});
    } else if (!trial) {
      explanation.dismissed.push_back({change.kind->name, change.kind->title, Dismissal::untried,
                                       "when it was timed again, it failed or the gap was gone"});
    } else {
      explanation.dismissed.push_back({change.kind->name, change.kind->title, Dismissal::no_effect,
                                       "its gain did not hold when it was timed again"});
    }
  }
  rank(explanation.remedies);
  if (explanation.remedies.empty()) return {};
  if (found.together && has_only_remedies(*found.together, explanation))
    explanation.together = combination_of(found.together, timing);
  const std::optional<Attempt> patched = attempt_to_patch(found, explanation, timing.times);
  explanation.patched = combination_of(patched, timing);
  return patched && explanation.patched ? edits_of(patched->changes) : source::Edits();
}

std::vector<Suspect> find_suspects(const experiments::SideCode& a, const experiments::SideCode& b) {
  std::vector<Suspect> suspects;
  if (a.executed(experiments::any_instruction) == 0 ||
      b.executed(experiments::any_instruction) == 0)
    return suspects;
  add_suspects(suspects, a, b);
  add_suspects(suspects, b, a);
  std::ranges::stable_sort(suspects, std::greater(), [](const Suspect& each) {
    return each.executed - each.executed_by_other;
  });
  return suspects;
}

}  // namespace twinkern
