#include "pair_file/verify/agreement.hpp"

#include <fmt/core.h>

#include "pair_file/verify/empty_pass.hpp"

namespace twinkern::pair {
namespace {

/// Each set keeps its outputs in memory, and a search may try hundreds of wrong settings.
constexpr std::size_t most_sets = 4;

Agreement::AnswerPtr member_of(const std::vector<Agreement::AnswerPtr>& set,
                               const std::string& contender) {
  const auto found = std::ranges::find(set, contender, &Answer::contender);
  return found == set.end() ? nullptr : *found;
}

/// Each member was compared with the set's first, and not with the other members.
std::string describe_agreement(const std::vector<Agreement::AnswerPtr>& set) {
  Strings titles;
  for (const Agreement::AnswerPtr& member : std::span(set).subspan(1))
    titles.push_back(member->title());
  return fmt::format("{} {} with {}", in_words(titles), titles.size() == 1 ? "agrees" : "agree",
                     set[0]->title());
}

}  // namespace

void Agreement::leave(const BoundCase& bound) {
  std::erase_if(on_device_, [&](const auto& entry) { return entry.second == &bound; });
}

void Agreement::add(const AnswerPtr& answer, const Stopwatch& watch) {
  const bool is_first = !first_of(answer->contender);
  const auto home = std::ranges::find_if(sets_, [&](const Set& set) {
    const AnswerPtr own = member_of(set, answer->contender);
    const Answer& member = own ? *own : *set[0];
    return member.hash == answer->hash || compare(member, *answer, watch).passed();
  });
  if (is_first) firsts_.push_back(answer);
  if (home == sets_.end()) {
    if (is_first || sets_.size() < most_sets) sets_.push_back({answer});
  } else if (!member_of(*home, answer->contender)) {
    home->push_back(answer);
  }
}

Agreement::AnswerPtr Agreement::kept(const std::string& id) const {
  for (const Set& set : sets_) {
    if (const auto found = std::ranges::find(set, id, &Answer::id); found != set.end())
      return *found;
  }
  return nullptr;
}

Agreement::AnswerPtr Agreement::first_of(const std::string& contender) const {
  return member_of(firsts_, contender);
}

// Where one contender's first setting is wrong and a later one agrees with the others, the later
// one counts, and it is the first that fails. A set of later settings alone does not count.
const Agreement::Set* Agreement::majority() const {
  const Set* largest = nullptr;
  for (const Set& set : sets_) {
    if (set.size() < 2 || 2 * set.size() <= firsts_.size() ||
        std::ranges::find_first_of(set, firsts_) == set.end())
      continue;
    // Kernels that do nothing agree with each other, and must not outvote one that works.
    if (set.size() < firsts_.size() && find_empty_outputs(set[0]->outputs).prevail) continue;
    if (largest == nullptr || set.size() > largest->size()) largest = &set;
  }
  return largest;
}

Agreement::AnswerPtr Agreement::reference_of(const std::string& contender) const {
  const Set* most = majority();
  const AnswerPtr agreed = most == nullptr ? nullptr : member_of(*most, contender);
  return agreed ? agreed : first_of(contender);
}

BoundCase* Agreement::bound_case_of(const Answer& answer) const {
  const auto found = on_device_.lower_bound(answer.id);
  return found != on_device_.end() && found->first == answer.id ? found->second : nullptr;
}

Agreement::Set Agreement::opponents_of(const std::string& contender) const {
  if (const Set* most = majority()) {
    if ((*most)[0]->contender != contender) return {(*most)[0]};
    return {most->begin() + 1, most->end()};
  }
  const auto own = std::ranges::find_if(
      sets_, [&](const Set& set) { return std::ranges::count(set, first_of(contender)) > 0; });
  for (const AnswerPtr& first : firsts_) {
    if (own == sets_.end() || std::ranges::count(*own, first) == 0) return {first};
  }
  return {};
}

std::string Agreement::describe_vote(const std::string& contender) const {
  if (firsts_.size() <= 2) return "Either may be the wrong one.";
  if (const Set* most = majority()) return describe_agreement(*most) + '.';
  for (const Set& set : sets_) {
    if (set.size() > 1 && std::ranges::count(set, first_of(contender)) > 0)
      return describe_agreement(set) + ", which does not settle who is wrong.";
  }
  return "No majority settles who is wrong.";
}

Verification Agreement::compare(const Answer& reference, const Answer& other,
                                const Stopwatch& watch) {
  // Twins are always compared in one order, so that both get the same message.
  if (contender_precedes(other, reference)) return compare(other, reference, watch);
  const bool are_twins = reference.contender != other.contender;
  const auto compared_case = [&](const Answer& answer, const std::string& title) {
    return ComparedCase{&answer, bound_case_of(answer), are_twins ? answer.title() : title};
  };
  std::string title = reference.id;
  if (std::ranges::count(firsts_, reference.id, &Answer::id) > 0) title = "the first setting";
  if (reference.id == other.id) title = "its first run";
  const ComparedCase a = compared_case(reference, title);
  const ComparedCase b = compared_case(other, "this case");
  const std::string key = join({reference.hash, other.hash, a.title, a.bound == nullptr ? "" : "a",
                                b.bound == nullptr ? "" : "b"},
                               " ");
  if (!comparisons_.contains(key)) comparisons_[key] = compare_answers(a, b, watch);
  return comparisons_.at(key);
}

Verification Agreement::compare_with_twin(const Answer& answer, const Answer& twin,
                                          const Stopwatch& watch) {
  Verification verification = compare(twin, answer, watch);
  if (contender_precedes(twin, answer)) return verification;
  // The comparison was made for the later contender, and is turned round for the earlier.
  const auto against = [](const Answer& each) { return " against " + each.title() + "'s"; };
  verification.scope = replace_all(verification.scope, against(answer), against(twin));
  if (verification.mismatch) {
    verification.mismatch->against = twin.title() + "'s";
    std::swap(verification.mismatch->value, verification.mismatch->expected);
  }
  return verification;
}

std::optional<Verification> Agreement::against_first_setting(const Answer& answer,
                                                             const Stopwatch& watch) {
  const AnswerPtr reference = reference_of(answer.contender);
  if (!reference || reference->hash == answer.hash) return std::nullopt;
  // With only one contender a case is only timed, so its answer may vary, as the order of atomics
  // does.
  if (reference->id == answer.id && firsts_.size() == 1) return std::nullopt;
  return compare(*reference, answer, watch);
}

std::optional<Verification> Agreement::against_other_contenders(const Answer& answer,
                                                                const Stopwatch& watch) {
  std::optional<Verification> verification;
  for (const AnswerPtr& twin : opponents_of(answer.contender)) {
    verification = compare_with_twin(answer, *twin, watch);
    if (verification->passed()) {
      if (verification->inconclusive.empty()) break;
      continue;
    }
    std::string& text = verification->worst;
    text.insert(std::min(text.find('\n'), text.size()), ' ' + describe_vote(answer.contender));
    if (verification->mismatch) verification->mismatch->contender = twin->contender;
    break;
  }
  return verification;
}

std::optional<Verification> Agreement::against_today(const Answer& earlier,
                                                     const Stopwatch& watch) {
  const AnswerPtr today = reference_of(earlier.contender);
  if (!today) return std::nullopt;
  Verification verification =
      compare_answers({&earlier, bound_case_of(earlier), "the earlier kernel"},
                      {today.get(), bound_case_of(*today), "today's kernel"}, watch);
  // No other command knows the earlier kernels, so none can be suggested.
  if (verification.mismatch) verification.mismatch->next.clear();
  return verification;
}

}  // namespace twinkern::pair
