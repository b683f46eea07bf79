#pragma once

#include "pair_file/verify/matching.hpp"

namespace twinkern::pair {

/// An Answer is what one case left in its buffers.
struct Answer {
  std::string id;
  std::string contender;
  std::size_t contender_place = 0;  ///< The place counts as `Contender::place` does.
  Outputs outputs{};
  std::string hash{};        ///< The hash covers the contender and all that is compared.
  bool is_earlier = false;   ///< The contender's earlier kernels gave the answer.
  std::uint64_t passes = 0;  ///< The loops with `until` made so many passes in all.

  [[nodiscard]] std::string title() const { return contender_title(contender, contender_place); }
};

Answer read_answer(const std::string& id, const std::string& contender, BoundCase& bound);

/// `bound` is null unless the answer's case is on its device and can be run again.
struct ComparedCase {
  const Answer* answer = nullptr;
  BoundCase* bound = nullptr;
  std::string title;
};

/// Gives an output as it is after so many of the case's steps.
Operand operand_of(const ComparedCase& compared, const Output& output, std::size_t steps);

/// Compares each buffer with its `expect`, and looks for NaN in the other declared outputs. Gives
/// nothing where there is no `expect` and no NaN.
std::optional<Verification> compare_with_expected(const ComparedCase& compared,
                                                  const Stopwatch& watch);

/// Compares every buffer that is declared an output or that either case wrote, unless it is
/// scratch. A failure in a sequence names the first launch after which the cases differ.
Verification compare_answers(const ComparedCase& reference, const ComparedCase& other,
                             const Stopwatch& watch);

}  // namespace twinkern::pair
