#pragma once

#include "runner/pair/matching.hpp"

namespace twinkern::pair {

struct Output {
  Slot slot;
  Array values;
};
using Outputs = std::map<std::string, Output>;  ///< by name

/// The first that failed; else the one nearest to its tolerance, with the scopes of all.
std::optional<Check> combine(const std::vector<Check>& checks);

/// The outputs that a group's cases gave, where nothing spoke against them: no overrun, no NaN, no
/// difference from what is expected. With no reference, they are each other's evidence.
class Witnesses {
 public:
  void add(Language language, const Outputs& outputs);
  [[nodiscard]] bool has(Language language) const { return !kept_[language].empty(); }
  /// Against the first witness in `theirs` that agrees, else against the first of all. A wrong
  /// setting therefore fails alone.
  [[nodiscard]] std::vector<Check> ask(Language theirs, Language ours,
                                       const Outputs& outputs) const;

 private:
  ByLanguage<std::vector<std::map<std::string, Array>>> kept_;
  std::size_t bytes_ = 0;
};

}  // namespace twinkern::pair
