#pragma once

#include "pair_file/verify/answer_comparison.hpp"

namespace twinkern::pair {

/// Agreement sorts the answers of a group's cases into sets that agree, and judges each case by
/// those. With no reference, the cases are each other's evidence.
class Agreement {
 public:
  using AnswerPtr = std::shared_ptr<const Answer>;

  /// A case can be run again between `enter` and `leave`.
  void enter(const std::string& id, BoundCase& bound) { on_device_.emplace(id, &bound); }
  void leave(const BoundCase& bound);

  /// The answer must have passed by itself, with no overrun, NaN or unexpected value.
  void add(const AnswerPtr& answer, const Stopwatch& watch);
  /// Gives the case's answer where it is the first of its contender in a set, and else null.
  [[nodiscard]] AnswerPtr kept(const std::string& id) const;
  /// Compares the answer with the one of its own contender that all settings must agree with. Gives
  /// nothing for that answer itself, and for an identical one.
  std::optional<Verification> against_first_setting(const Answer& answer, const Stopwatch& watch);
  /// Where most contenders agree, the answer is compared with theirs, so only those that differ
  /// fail. Otherwise it is compared with one that differs, so all fail. Gives nothing where no
  /// other contender has added an answer.
  std::optional<Verification> against_other_contenders(const Answer& answer,
                                                       const Stopwatch& watch);
  /// Compares earlier kernels' answer with today's of their contender. Gives nothing where today's
  /// kernels have added none.
  std::optional<Verification> against_today(const Answer& earlier, const Stopwatch& watch);

 private:
  /// The answers in a set agree with its first. Each contender has at most one there, its earliest.
  using Set = std::vector<AnswerPtr>;

  [[nodiscard]] const Set* majority() const;
  [[nodiscard]] AnswerPtr first_of(const std::string& contender) const;
  [[nodiscard]] AnswerPtr reference_of(const std::string& contender) const;
  [[nodiscard]] BoundCase* bound_case_of(const Answer& answer) const;
  [[nodiscard]] Set opponents_of(const std::string& contender) const;
  [[nodiscard]] std::string describe_vote(const std::string& contender) const;
  Verification compare(const Answer& reference, const Answer& other, const Stopwatch& watch);
  Verification compare_with_twin(const Answer& answer, const Answer& twin, const Stopwatch& watch);

  std::multimap<std::string, BoundCase*> on_device_;
  std::vector<Set> sets_;
  Set firsts_;  ///< `firsts_` holds each contender's first answer.
  std::map<std::string, Verification> comparisons_;
};

}  // namespace twinkern::pair
