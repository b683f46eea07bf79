#pragma once

#include "pair_file/read/pair_file.hpp"

// One case of a pair file for one contender, with every size worked out.
namespace twinkern::pair {

/// A buffer.
struct Slot {
  const Arg* arg = nullptr;
  Variables variables{};
  ElementType type{};
  std::size_t stored_lanes = 1;
  std::size_t lanes = 1;  ///< that hold data: 3, where another side's vector has no more
  std::uint64_t count = 0;
  std::uint64_t guard_count = 0;  ///< elements past its end, which no kernel may change
  std::uint64_t front_bytes = 0;  ///< of the guard zone before it
  std::optional<std::uint64_t> compared_count{};
  std::optional<std::uint64_t> written_count{};
  /// The threads of a block, where its last launch has one dimension and a thread for each element.
  std::uint64_t block_elements = 0;
  bool is_variable = false;  ///< it is CUDA's `symbol`
  Path init_file{};
  Path expect_file{};

  [[nodiscard]] std::uint64_t values() const { return count * lanes; }
  [[nodiscard]] std::size_t element_bytes() const { return stored_lanes * bytes_of(type.number); }
  /// Among a plan's buffers. Cases share the buffer where all of this is equal.
  [[nodiscard]] std::string key() const;
};

/// An argument by value, with the places of its numbers.
struct PackedValue {
  struct Run {
    Number number;
    std::size_t offset;
    std::size_t bytes;
  };
  Scalar bytes{};
  std::vector<Run> runs{};
};

struct Step {
  Launch launch;
  std::size_t line = 0;  ///< the `place` of its launch in the file
  std::uint64_t pass = 0;
  std::map<std::size_t, PackedValue> values{};  ///< by their places among the arguments
  /// Which arguments are which slots. Their places in `launch` hold null.
  std::map<std::size_t, std::size_t> slots{};
};

struct Layout {
  const Side* side = nullptr;
  Variables variables{};  ///< those of the first launch
  std::vector<Slot> slots{};
  std::map<std::string, PackedValue> constants{};  ///< values for CUDA's variables, by symbol
  std::vector<Step> steps{};
  std::vector<Signature> declared{};
};

/// Throws RuledOut for a case that the file excludes, Unsupported for one past a limit, and
/// InputError for a fault in it.
Layout lay_out(const PairFile& file, const Setup& setup);

/// The text with each parameter, `real`, `block_x` and so on replaced by its value.
std::string substitute(const std::string& text, const Variables& variables, const Setup& setup);

}  // namespace twinkern::pair
