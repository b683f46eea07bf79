#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/comparison.hpp"
#include "core/results/remedy_text.hpp"
#include "report/answer/answer.hpp"
#include "report/run/cells.hpp"
#include "report/run/twin_sets.hpp"

namespace twinkern {
namespace {

constexpr std::size_t most_speed_sentences = 3;

/// A NamedComparison calls its two cases by what tells them apart.
struct NamedComparison {
  const Comparison* comparison = nullptr;
  std::string a;
  std::string b;
  std::string condition;  ///< The condition names a timer that the run asked for, or is empty.

  [[nodiscard]] std::string key() const { return a + '\n' + b; }
};
using NamedComparisons = std::vector<NamedComparison>;

std::string distinguishing_name(const CaseResult& result, const CaseResult& other) {
  if (result.contender != other.contender) return contender_title(result);
  if (result.variant != other.variant) return "Variant " + result.variant;
  Strings words;
  for (const std::string& label : labels_of({&result, &other}).varying) {
    if (label_of(result, label) != label_of(other, label))
      words.push_back(label + ' ' + label_of(result, label));
  }
  return fmt::format("{} with {}", contender_title(result), join(words, ", "));
}

NamedComparisons with_names(const std::vector<const Comparison*>& comparisons,
                            const ResultIndex& index) {
  NamedComparisons named;
  for (const Comparison* each : comparisons) {
    const CaseResult& a = index.find(each->a);
    const CaseResult& b = index.find(each->b);
    named.push_back({each, distinguishing_name(a, b), distinguishing_name(b, a),
                     a.params.contains("timer") ? " with --timer " + param_of(a, "timer") : ""});
  }
  return named;
}

std::string within_sentence(const std::string& name) {
  return name.starts_with("Variant ") ? 'v' + name.substr(1) : name;
}

/// `explain` gives a gap in the same way, as the slower side's extra time.
std::string how_much_longer(double slowdown) {
  return slowdown < 2 ? format_gap(slowdown - 1) + " longer"
                      : fmt::format("{:.{}f} times as long", slowdown, slowdown < 10 ? 2 : 1);
}

std::string describe_one_comparison(const NamedComparison& named) {
  const Comparison& found = *named.comparison;
  const bool is_a_slower = found.ratio > 1;
  const Comparison slower = is_a_slower ? found : reversed(found);
  const std::string gap = fmt::format(
      "{} takes {} (95% interval: {})", within_sentence(is_a_slower ? named.a : named.b),
      how_much_longer(slower.ratio),
      slower.ratio < 2 ? format_gap(slower.low - 1) + " to " + format_gap(slower.high - 1)
                       : fmt::format("{:.2f} to {:.2f}", slower.low, slower.high));
  if (found.verdict == Verdict::same)
    return fmt::format("{} and {} are equally fast, to within 1%.", named.a,
                       within_sentence(named.b));
  if (found.verdict == Verdict::unclear) return "It is unclear which is faster: " + gap + '.';
  return fmt::format("{} is faster: {}.", is_a_slower ? named.b : named.a, gap);
}

/// `share` says in how many comparisons the verdict was given.
std::string describe_lead(const NamedComparisons& some, const std::string& share) {
  const NamedComparison& widest = *std::ranges::max_element(
      some, {}, [](const NamedComparison& each) { return slowdown_of(*each.comparison); });
  const bool is_a_faster = widest.comparison->verdict == Verdict::faster;
  return fmt::format(
      "{} is faster in {}, where {} takes {}{}{}.", is_a_faster ? widest.a : widest.b, share,
      within_sentence(is_a_faster ? widest.b : widest.a), some.size() > 1 ? "up to " : "",
      how_much_longer(slowdown_of(*widest.comparison)), widest.condition);
}

std::string describe_comparisons(const NamedComparisons& alike) {
  if (alike.size() == 1) return describe_one_comparison(alike[0]);
  Strings sentences;
  for (const Verdict verdict :
       {Verdict::faster, Verdict::slower, Verdict::same, Verdict::unclear}) {
    NamedComparisons some = alike;
    std::erase_if(some, [&](const auto& each) { return each.comparison->verdict != verdict; });
    if (some.empty()) continue;
    std::string share = std::to_string(some.size());
    std::string both = "They";
    if (sentences.empty()) {
      share += fmt::format(" of {} comparisons", alike.size());
      both = fmt::format("{} and {}", alike[0].a, within_sentence(alike[0].b));
    }
    if (verdict == Verdict::same) {
      sentences.push_back(fmt::format("{} are equally fast in {}.", both, share));
    } else if (verdict == Verdict::unclear) {
      sentences.push_back(fmt::format("{} cannot be told apart in {}.", both, share));
    } else {
      sentences.push_back(describe_lead(some, share));
    }
  }
  return join(sentences, " ");
}

Strings comparison_sentences(std::vector<const Comparison*> comparisons, const ResultIndex& index) {
  std::erase_if(comparisons, [](const Comparison* each) { return each->reason.has_value(); });
  Strings sentences;
  for (const auto& alike : group_by(with_names(comparisons, index), &NamedComparison::key))
    sentences.push_back(describe_comparisons(alike));
  return sentences;
}

/// Variants are compared only in a run with one contender, where they are its whole subject.
std::vector<const Comparison*> setting_comparisons(const ResultIndex& index, bool with_variants) {
  std::vector<const Comparison*> found;
  for (const CaseResult* each : index.tabled_cases()) {
    const Comparison* comparison = index.against_setting(*each);
    if (comparison == nullptr && with_variants) comparison = index.against_first(*each);
    if (comparison != nullptr) found.push_back(comparison);
  }
  // A study of compile options is about those, even where it also varies the block.
  std::vector<const Comparison*> of_compiling;
  std::ranges::copy_if(found, std::back_inserter(of_compiling), [&](const Comparison* each) {
    const CaseResult& a = index.find(each->a);
    const CaseResult& b = index.find(each->b);
    return a.variant == b.variant &&
           std::ranges::all_of(labels_of({&a, &b}).varying, [&](const std::string& label) {
             return is_compile_label(label) || label_of(a, label) == label_of(b, label);
           });
  });
  return of_compiling.empty() ? found : of_compiling;
}

}  // namespace

double slowdown_of(const Comparison& comparison) {
  if (comparison.verdict == Verdict::slower) return comparison.ratio;
  return comparison.verdict == Verdict::faster ? 1 / comparison.ratio : 1;
}

std::vector<const Comparison*> contender_comparisons(const ResultIndex& index) {
  const std::unordered_set<const CaseResult*> tabled(index.tabled_cases().begin(),
                                                     index.tabled_cases().end());
  std::vector<const Comparison*> found;
  for (const Comparison& each : index.results().comparisons) {
    const CaseResult& a = index.find(each.a);
    const CaseResult& b = index.find(each.b);
    if (tabled.contains(&a) && tabled.contains(&b) && !index.uses_reference(a) && are_twins(a, b))
      found.push_back(&each);
  }
  for (const Twin& twin : all_twins(index)) {
    if (twin.ratio != nullptr && tabled.contains(twin.result)) found.push_back(twin.ratio);
  }
  return found;
}

Strings speed_sentences(const ResultIndex& index) {
  const std::vector<const Comparison*> between = contender_comparisons(index);
  Strings sentences = comparison_sentences(between, index);
  Strings reasons;
  for (const Comparison* each : between) {
    if (each->reason) add_unique(reasons, *each->reason);
  }
  if (!reasons.empty()) {
    sentences.push_back(fmt::format(
        "{}, since {}.",
        sentences.empty() ? "Which is faster cannot be told here" : "Some times cannot be compared",
        reasons[0]));
  }
  const Strings of_settings =
      comparison_sentences(setting_comparisons(index, between.empty()), index);
  // A sweep over many settings is read better in its table.
  if (sentences.size() + of_settings.size() <= most_speed_sentences)
    sentences.insert(sentences.end(), of_settings.begin(), of_settings.end());
  if (sentences.size() > most_speed_sentences) {
    sentences.resize(most_speed_sentences);
    sentences.emplace_back("The table has the other contenders.");
  }
  const auto any = [&](const auto& holds) { return std::ranges::any_of(index.cases(), holds); };
  if (any([](const CaseResult* each) { return each->time_withheld; }))
    sentences.emplace_back("Times are withheld, since another program keeps using the GPU.");
  if (any([](const CaseResult* each) { return std::ranges::count(each->flags, Flag::rough) > 0; }))
    sentences.emplace_back("The times are rough and may be far off, since TWINKERN_ROUGH is set.");
  return sentences;
}

}  // namespace twinkern
