#pragma once

#include <array>

#include "report/run/index.hpp"

// The rows of the page's tables, each of which sets two cases side by side.
namespace twinkern::html {

struct Pair {
  std::array<const CaseResult*, 2> sides{};           ///< one may be null
  const Comparison* comparison = nullptr;             ///< only where the times can have a verdict
  std::array<std::optional<Likeness>, 2> likeness{};  ///< of the PTX and the SASS
  std::string no_verdict{};                           ///< why two times have none
  /// Its parameters, and within one API that too. Where the sides differ: "128x2 / 16x16".
  std::map<std::string, std::string> labels{};
  std::size_t number = 0;  ///< within the page

  [[nodiscard]] const CaseResult& any() const { return *sides[sides[0] != nullptr ? 0 : 1]; }
};

/// The rows of one table, which one chart shows.
struct Family {
  std::string title;
  bool between_apis = true;            ///< else a variant or setting against the first in its API
  std::array<std::string, 2> names{};  ///< of the sides; the second is "" where there is one API
  std::vector<Pair> pairs{};
  std::string axis{};  ///< `size`, or else the integer parameter that varies most, or ""
  Strings varying{};   ///< the labels that tell the rows apart, with the axis first
  Strings fixed{};     ///< the others, with their values
  std::size_t number = 0;

  /// The varying labels of a row with their values, less those `left_out`.
  [[nodiscard]] std::string describe(const Pair& pair, const Strings& left_out = {}) const;
  [[nodiscard]] Cases cases() const;
};

/// Those between the APIs come first. They point into the index's results.
std::vector<Family> families_of(const ResultIndex& index);

/// Works out `axis`, `varying` and `fixed`.
void sort_labels(Family& family);

std::optional<double> number_of(const CaseResult& result, const std::string& parameter);

}  // namespace twinkern::html
