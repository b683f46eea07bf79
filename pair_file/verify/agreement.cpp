#include "pair_file/verify/agreement.hpp"

namespace twinkern::pair {
namespace {

/// Each set keeps its outputs in memory, and a search may try hundreds of wrong settings.
constexpr std::size_t most_sets = 4;

Language other_than(Language language) {
  return language == Language::cuda ? Language::opencl : Language::cuda;
}

}  // namespace

void Agreement::leave(const BoundCase& bound) {
  std::erase_if(on_device_, [&](const auto& entry) { return entry.second == &bound; });
}

void Agreement::add(const Shared& answer, const Stopwatch& watch) {
  const Language ours = answer->language;
  const bool is_first = first_ids_[ours].empty();
  if (is_first) first_ids_[ours] = answer->id;
  for (Set& set : sets_) {
    const Shared& member = set[ours] ? set[ours] : set[other_than(ours)];
    if (member->hash != answer->hash && !compare(*member, *answer, watch).passed()) continue;
    if (!set[ours]) set[ours] = answer;
    return;
  }
  if (is_first || sets_.size() < most_sets) sets_.emplace_back()[ours] = answer;
}

Agreement::Shared Agreement::kept(const std::string& id) const {
  for (const Set& set : sets_) {
    for (const Shared& member : set) {
      if (member && member->id == id) return member;
    }
  }
  return nullptr;
}

Agreement::Shared Agreement::first_in(Language language) const {
  return kept(first_ids_[language]);
}

Agreement::Shared Agreement::reference_in(Language language) const {
  // Where one language's first setting is wrong and a later one agrees with the other language's
  // first, it is the first that fails.
  for (const Set& set : sets_) {
    const auto has_first = [&](Language each) { return set[each] == first_in(each); };
    if (set[Language::cuda] && set[Language::opencl] && std::ranges::any_of(languages, has_first))
      return set[language];
  }
  return first_in(language);
}

Verification Agreement::compare(const Answer& reference, const Answer& other,
                                const Stopwatch& watch) {
  const bool are_twins = reference.language != other.language;
  // Twins are always taken in one order, so that both get the same words.
  if (are_twins && reference.language != Language::cuda) return compare(other, reference, watch);
  const auto party_of = [&](const Answer& answer, const std::string& title) {
    const auto found = on_device_.lower_bound(answer.id);
    return ComparedCase{
        &answer, found != on_device_.end() && found->first == answer.id ? found->second : nullptr,
        are_twins ? language_title(answer.language) : title};
  };
  std::string title = reference.id;
  if (reference.id == first_ids_[reference.language]) title = "the first setting";
  if (reference.id == other.id) title = "its first run";
  const ComparedCase a = party_of(reference, title);
  const ComparedCase b = party_of(other, "this case");
  const std::string key = join({reference.hash, other.hash, a.title, a.bound == nullptr ? "" : "a",
                                b.bound == nullptr ? "" : "b"},
                               " ");
  if (!comparisons_.contains(key)) comparisons_[key] = compare_answers(a, b, watch);
  return comparisons_.at(key);
}

std::optional<Verification> Agreement::against_first_setting(const Answer& answer,
                                                             const Stopwatch& watch) {
  const Shared reference = reference_in(answer.language);
  if (!reference || reference->hash == answer.hash) return std::nullopt;
  // A case by itself is only timed, so its answer may vary, as the order of atomics does.
  if (reference->id == answer.id && !first_in(other_than(answer.language))) return std::nullopt;
  return compare(*reference, answer, watch);
}

std::optional<Verification> Agreement::against_twin(const Answer& answer, const Stopwatch& watch) {
  const Shared twin = reference_in(other_than(answer.language));
  if (!twin) return std::nullopt;
  Verification verification = compare(*twin, answer, watch);
  if (answer.language != Language::cuda) return verification;
  verification.scope = replace_all(verification.scope, " against CUDA's", " against OpenCL's");
  if (verification.mismatch) {
    verification.mismatch->against = "OpenCL's";
    std::swap(verification.mismatch->value, verification.mismatch->expected);
  }
  return verification;
}

}  // namespace twinkern::pair
