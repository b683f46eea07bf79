#pragma once

#include <algorithm>
#include <vector>

#include "emulator/limits.hpp"

namespace twinkern {

/// Without a GPU, PTX and SASS are made for the card that the emulator plays.
constexpr int architecture_without_gpu = emulator::newest_architecture;

/// Gives the newest of a compiler's architectures that the card runs, or 0 where there is none.
/// `known` has the oldest first.
inline int newest_for_card(const std::vector<int>& known, int card) {
  const auto after = std::ranges::upper_bound(known, card);
  return after == known.begin() ? 0 : *(after - 1);
}

}  // namespace twinkern
