#pragma once

#include "runner/pairing/usage.hpp"

namespace twinkern::pairing {

/// A SharedBuffer is a piece of each side, or of only one where it has no twin.
struct SharedBuffer {
  Both<const Usage*> usages{};
  Elements elements{};
  /// The lengths differ. It `surely` holds partial sums where the totals agree, and `maybe` where
  /// each side has an element for each block.
  enum class Sums : std::uint8_t { no, maybe, surely } holds_partial_sums = Sums::no;
  bool starts_differ = false;  ///< Both programs have set it, to different data.
  std::string evidence{};      ///< The evidence says why the pieces are taken for twins.

  [[nodiscard]] bool has_twins() const { return usages[0] != nullptr && usages[1] != nullptr; }
  [[nodiscard]] const Usage& either() const { return *usages.at(usages[0] == nullptr ? 1 : 0); }
  [[nodiscard]] std::uint64_t count(std::size_t side) const {
    return (usages.at(side) == nullptr ? either() : *usages.at(side)).bytes /
           elements.of.at(side).bytes();
  }
  [[nodiscard]] bool are_near(const Data& of_first, const Data& of_second) const {
    return pairing::are_near(of_first, elements.of[0], of_second, elements.of[1]);
  }
};

struct BufferTwins {
  std::vector<SharedBuffer> buffers{};
  bool have_same_inputs = true;
  /// All outputs that both recordings hold after the same launch, or at last, agree, and there are
  /// some.
  bool have_same_outputs = false;
  bool have_same_results = false;  ///< Those that each side has left at last agree.

  [[nodiscard]] Both<std::set<std::size_t>> paired_pieces() const;
};

/// Pairs the pieces by their contents, sizes, names and use. The result points into `usages`.
BufferTwins pair_buffers(const Sides& sides, const Both<std::vector<Usage>>& usages,
                         Remarks& remarks);

}  // namespace twinkern::pairing
