#pragma once

#include "pair_file/verify/answer_comparison.hpp"

namespace twinkern::pair {

/// Sorts the answers of a group's cases into sets that agree, and judges each case by those. With
/// no reference, the cases are each other's evidence.
class Agreement {
 public:
  using Shared = std::shared_ptr<const Answer>;

  /// The case can be run again until it leaves.
  void enter(const std::string& id, BoundCase& bound) { on_device_.emplace(id, &bound); }
  void leave(const BoundCase& bound);

  /// Takes an answer against which nothing speaks yet: no overrun, NaN or unexpected value.
  void add(const Shared& answer, const Stopwatch& watch);
  /// Null where it is not the first of its language in a set.
  [[nodiscard]] Shared kept(const std::string& id) const;

  /// With the case of its own language that all settings must agree with. Nothing, for that case.
  std::optional<Verification> against_first_setting(const Answer& answer, const Stopwatch& watch);
  /// Nothing, where the other language has no sound answer.
  std::optional<Verification> against_twin(const Answer& answer, const Stopwatch& watch);

 private:
  /// The first answer in each language, of those that agree.
  using Set = ByLanguage<Shared>;

  [[nodiscard]] Shared first_in(Language language) const;
  [[nodiscard]] Shared reference_in(Language language) const;
  Verification compare(const Answer& reference, const Answer& other, const Stopwatch& watch);

  std::multimap<std::string, BoundCase*> on_device_;
  std::vector<Set> sets_;
  ByLanguage<std::string> first_ids_;
  std::map<std::string, Verification> comparisons_;
};

}  // namespace twinkern::pair
