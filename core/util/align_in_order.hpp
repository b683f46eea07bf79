#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace twinkern {

/// Pairs items of two lists, keeping the order of both, so that the sum of `score(i, j)` is the
/// largest. Items whose score is not above 0 are never paired. Of equal choices it takes the
/// earliest items.
template <class Score>
std::vector<std::pair<std::size_t, std::size_t>> align_in_order(std::size_t a_size,
                                                                std::size_t b_size,
                                                                const Score& score) {
  std::vector best(a_size + 1, std::vector<double>(b_size + 1));
  std::vector is_paired(a_size, std::vector<bool>(b_size));
  for (std::size_t i = a_size; i-- > 0;) {
    for (std::size_t j = b_size; j-- > 0;) {
      const double own = score(i, j);
      best[i][j] = std::max(best[i + 1][j], best[i][j + 1]);
      is_paired[i][j] = own > 0 && own + best[i + 1][j + 1] >= best[i][j];
      if (is_paired[i][j]) best[i][j] = own + best[i + 1][j + 1];
    }
  }
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0, j = 0; i < a_size && j < b_size;) {
    if (is_paired[i][j]) {
      pairs.emplace_back(i++, j++);
    } else {
      ++(best[i + 1][j] >= best[i][j + 1] ? i : j);
    }
  }
  return pairs;
}

}  // namespace twinkern
