#pragma once

#include <array>

#include "report/html/contender_marks.hpp"
#include "report/run/index.hpp"

// These are the rows of the page's tables of times. Each row sets one case against another.
namespace twinkern::html {

/// An outcome is a verdict in words, such as "CUDA faster", with the class that colours it.
struct Outcome {
  std::string words;
  std::string style;
};

struct Pair {
  std::array<const CaseResult*, 2> sides{};  ///< Either may be null, but not both.
  std::array<std::string, 2> names{};        ///< These are the titles of the two sides.
  /// It holds the first side's time over the second's, and is null where there can be no verdict.
  const Comparison* comparison = nullptr;
  std::array<std::optional<CodeSimilarity>, 2>
      likeness{};            ///< The PTX comes first, and then the SASS.
  std::string no_verdict{};  ///< This says why two times have no verdict.
  Outcome outcome{};
  /// These tell the row from the others. A value in which the sides differ reads "128x2 / 16x16".
  std::map<std::string, std::string> labels{};
  bool is_fastest = false;  ///< The first side is shown to be faster than all other contenders.
  std::size_t problem = 0;  ///< Rows against the reference share this number within a problem.
  std::size_t number = 0;   ///< This counts the rows of the whole page.

  [[nodiscard]] const CaseResult& any() const { return *sides[sides[0] != nullptr ? 0 : 1]; }
};

enum class FamilyKind : std::uint8_t {
  side_by_side,       ///< A row has a case of each of up to two back ends.
  against_reference,  ///< A row has a case of one contender, with the reference as its second side.
  other_pairs,        ///< A row has two contenders that the table before it does not pair.
  within_contender    ///< A row has a variant or setting, and the first of the same contender.
};

/// A family holds the rows of one table, which its charts show too.
struct Family {
  std::string title;
  FamilyKind kind = FamilyKind::side_by_side;
  /// These name the sides of the rows in general. The second is "" where one back end ran alone.
  std::array<std::string, 2> names{};
  std::vector<Pair> pairs{};
  std::string axis{};  ///< This is `ranks`, `size`, the integer parameter that varies most, or "".
  Strings varying{};   ///< These labels tell the rows apart, and begin with the axis.
  Strings fixed{};     ///< These are the other labels, with their values.
  std::size_t number = 0;

  /// Tells whether this is the main table of a variant, which holds each of its cases.
  [[nodiscard]] bool is_main() const {
    return kind == FamilyKind::side_by_side || kind == FamilyKind::against_reference;
  }
  /// Lists the row's varying labels with their values, without those `left_out`.
  [[nodiscard]] std::string describe(const Pair& pair, const Strings& left_out = {}) const;
  [[nodiscard]] Cases cases() const;
};

/// The families point into the index, which must outlive them. Those within a contender come last.
std::vector<Family> families_of(const ResultIndex& index, const ContenderMarks& marks);

/// Works out the family's `axis`, `varying` and `fixed` from its rows.
void sort_labels(Family& family);

/// Tells whether the label's values are the titles of contenders.
bool is_contender_label(const std::string& name);

/// Gives the names of the parameters in which the cases differ, beginning with `size`.
Strings distinguishing_labels(const Cases& cases);
/// Gives those names, together with the parameters that tell a problem's size.
Strings problem_labels(const Cases& cases);
/// Names the case's workload and variant. A pair file has one variant, which needs no name.
std::string variant_title(const CaseResult& result);
/// Lists the case's values of those parameters, as in "size 18, block 16x16".
std::string describe_case(const CaseResult& result, const Strings& labels);

std::optional<double> number_of(const CaseResult& result, const std::string& parameter);

}  // namespace twinkern::html
