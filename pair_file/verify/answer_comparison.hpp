#pragma once

#include "pair_file/verify/matching.hpp"

namespace twinkern::pair {

/// What one case left in its buffers.
struct Answer {
  std::string id;
  std::string contender;
  std::size_t place = 0;  ///< This is the contender's `place`.
  Outputs outputs{};
  std::string hash{};  ///< It covers the contender and all that is compared.

  [[nodiscard]] std::string title() const { return contender_title(contender, place); }
};

Answer read_answer(const std::string& id, const std::string& contender, BoundCase& bound);

/// An answer, with its case where that is on its device and can be run again.
struct ComparedCase {
  const Answer* answer = nullptr;
  BoundCase* bound = nullptr;
  std::string title;
};

/// Against each `expect`, and for NaN in the other declared outputs. Nothing, where there is no
/// `expect` and no NaN.
std::optional<Verification> compare_with_expected(const ComparedCase& compared,
                                                  const Stopwatch& watch);

/// Every buffer that is declared an output or that either party wrote, less the scratch. A failure
/// in a sequence names the first launch after which they differ.
Verification compare_answers(const ComparedCase& reference, const ComparedCase& other,
                             const Stopwatch& watch);

}  // namespace twinkern::pair
