#pragma once

#include "pair_file/run/slot.hpp"

// A Layout is one case of a pair file for one contender, with every size worked out.
namespace twinkern::pair {

inline constexpr std::uint64_t most_launches = 10000;

/// A Region is memory that a step uses: a buffer, a part of one, or the variable of a value.
struct Region {
  const Arg* buffer = nullptr;  ///< The buffer is null for a null pointer.
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> bytes{};  ///< Without a size, the region ends with its buffer.
  const Arg* view = nullptr;             ///< Messages blame this argument for a bad offset or size.
};

/// A PackedValue is an argument by value, with the places of its numbers.
struct PackedValue {
  struct NumberSpan {
    Number number;
    std::size_t offset;
    std::size_t bytes;
  };
  Scalar bytes{};
  std::vector<NumberSpan> spans{};
  /// The pointers of a struct are indexed by their offsets, where `bytes` holds zeros.
  std::map<std::size_t, Region> pointers{};
};

/// Swapped gives, for each argument that has been swapped, the one whose memory is now behind its
/// name.
using Swapped = std::map<const Arg*, const Arg*>;

struct Step {
  SequenceLine::Kind kind = SequenceLine::Kind::launch;
  Launch launch{};
  /// The position has the `place` and the pass of each group around the step, and then its own.
  std::vector<std::uint64_t> position{};
  Swapped swapped{};  ///< These swaps have been made before the step.
  /// The values are indexed by their places among the arguments.
  std::map<std::size_t, PackedValue> values{};
  /// The map gives the memory of each pointer and texture, whose buffer in `launch` is null.
  std::map<std::size_t, Region> regions{};
  Region from{};
  Region to{};
  std::uint8_t byte = 0;

  /// Gives the kernel's name, or text such as "the copy to y".
  [[nodiscard]] std::string title() const;
};

struct Layout {
  const PairFile* file = nullptr;
  const Side* side = nullptr;
  Setup setup{};          ///< The setup has the derived parameters too.
  Variables variables{};  ///< The variables are those of the first launch.
  std::vector<Slot> slots{};
  /// The map gives the values of CUDA's variables, by symbol.
  std::map<std::string, PackedValue> constants{};
  std::vector<Step> steps{};
  Swapped swapped{};  ///< These swaps have been made after the last step.
  std::vector<Signature> declared{};
  /// Only a run tells the steps of a loop with `until`. Before that, it has those of one pass.
  /// The count is 0 where there is no such loop.
  std::uint64_t until_passes = 0;
  /// The text is empty unless a loop with `until` has made all its passes in vain.
  std::string endless_loop{};

  [[nodiscard]] std::size_t index_of(const Arg& buffer) const;
  /// Throws InputError where the region does not lie in its buffer.
  [[nodiscard]] std::uint64_t bytes_of(const Region& region) const;
  /// Gives the swaps that have been made once `count` steps are done.
  [[nodiscard]] const Swapped& swapped_after(std::size_t count) const {
    return count < steps.size() ? steps[count].swapped : swapped;
  }
};

/// Throws RuledOut for a case that the file excludes, Unsupported for one past a limit, and
/// InputError for a fault in the file.
Layout lay_out(const PairFile& file, const Setup& setup);

/// Gives the text with each parameter, `real`, `block_x` and so on replaced by its value.
std::string substitute(const std::string& text, const Variables& variables, const Setup& setup);

}  // namespace twinkern::pair
