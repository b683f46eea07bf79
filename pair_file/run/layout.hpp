#pragma once

#include "pair_file/read/pair_file.hpp"

// A Layout is one case of a pair file for one contender, with every size worked out.
namespace twinkern::pair {

/// A Slot describes one buffer of a case.
struct Slot {
  const Arg* arg = nullptr;
  Variables variables{};
  ElementType type{};
  std::size_t stored_lanes = 1;
  /// Only so many lanes hold data. A vector of 4 has 3 where another side's vector has no more.
  std::size_t lanes = 1;
  std::uint64_t count = 0;
  /// No kernel may change this many elements past the buffer's end.
  std::uint64_t guard_count = 0;
  std::uint64_t front_bytes = 0;  ///< The guard zone before the buffer has this size.
  std::optional<std::uint64_t> compared_count{};
  std::optional<std::uint64_t> written_count{};
  /// `block_elements` is the size of a block, where the buffer's last launch has one dimension and
  /// a thread for each element. Otherwise it is 0.
  std::uint64_t block_elements = 0;
  bool is_variable = false;  ///< The buffer is the CUDA variable that `symbol` names.
  Path init_file{};
  Path expect_file{};

  [[nodiscard]] std::uint64_t values() const { return count * lanes; }
  [[nodiscard]] std::size_t element_bytes() const { return stored_lanes * bytes_of(type.number); }
  /// Gives the buffer's name in a plan. Cases share a buffer where their keys are equal.
  [[nodiscard]] std::string key() const;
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
};

struct Step {
  Launch launch;
  std::size_t line = 0;  ///< The line is the `place` of the step's launch in the file.
  std::uint64_t pass = 0;
  /// The values are indexed by their places among the arguments.
  std::map<std::size_t, PackedValue> values{};
  /// The map gives the slot of each buffer argument, whose place in `launch` holds null.
  std::map<std::size_t, std::size_t> slots{};
};

struct Layout {
  const Side* side = nullptr;
  Variables variables{};  ///< The variables are those of the first launch.
  std::vector<Slot> slots{};
  /// The map gives the values of CUDA's variables, by symbol.
  std::map<std::string, PackedValue> constants{};
  std::vector<Step> steps{};
  std::vector<Signature> declared{};
};

/// Throws RuledOut for a case that the file excludes, Unsupported for one past a limit, and
/// InputError for a fault in the file.
Layout lay_out(const PairFile& file, const Setup& setup);

/// Gives the text with each parameter, `real`, `block_x` and so on replaced by its value.
std::string substitute(const std::string& text, const Variables& variables, const Setup& setup);

}  // namespace twinkern::pair
