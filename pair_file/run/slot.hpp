#pragma once

#include "pair_file/read/pair_file.hpp"

namespace twinkern::pair {

/// A Stride tells where the numbers of one field lie in an array of structs.
struct Stride {
  std::size_t struct_bytes = 0;
  std::vector<std::size_t> offsets{};
};

/// A DataFile holds the values of a buffer, or whole structs of which `stride` picks one field.
struct DataFile {
  Path path{};
  Number number = Number::u8;  ///< The numbers of a raw file have this type.
  std::optional<Stride> stride{};
};

/// A Slot describes one buffer of a case, or one column of a buffer of structs.
struct Slot {
  const Arg* arg = nullptr;
  Variables variables{};
  ElementType type{};  ///< A struct is a vector of bytes.
  std::size_t stored_lanes = 1;
  /// Only so many lanes hold data. A vector of 4 has 3 where another side's vector has no more.
  std::size_t lanes = 1;
  std::uint64_t count = 0;
  /// No kernel may change this many elements past the buffer's end.
  std::uint64_t guard_count = 0;
  std::uint64_t front_bytes = 0;  ///< The guard zone before the buffer has this size.
  std::optional<std::uint64_t> compared_count{};
  std::optional<std::uint64_t> read_count{};
  std::optional<std::uint64_t> written_count{};
  /// `block_elements` is the size of a block, where the buffer's last launch has one dimension and
  /// a thread for each element. Otherwise it is 0.
  std::uint64_t block_elements = 0;
  bool is_variable = false;  ///< The buffer is the CUDA variable that `symbol` names.
  /// The buffer only serves the sequence: it ends a loop, or only copies and fills write it.
  bool is_auxiliary = false;
  DataFile init_file{};
  DataFile expect_file{};
  DataFile recorded_file{};

  /// A column holds one field of every struct, as far as the field is one on all sides. It is
  /// filled and compared as a buffer of its own.
  std::vector<Slot> columns{};
  struct Column {
    std::string buffer;
    std::string field;
    /// The column begins at this number of the field that says how it starts, which has
    /// `field_numbers` in all.
    std::size_t first_number = 0;
    std::size_t field_numbers = 1;
  };
  std::optional<Column> column{};
  Stride stride{};  ///< Only a column has a stride.
  /// A column, and a buffer under the name of another, have an Arg that the file does not hold.
  std::shared_ptr<const Arg> own_arg{};

  [[nodiscard]] std::uint64_t values() const { return count * lanes; }
  [[nodiscard]] std::size_t element_bytes() const { return stored_lanes * bytes_of(type.number); }
  [[nodiscard]] std::uint64_t bytes() const { return count * element_bytes(); }
  /// Gives the buffer's name in a plan. Cases share a buffer where their keys are equal.
  [[nodiscard]] std::string key() const;
};

/// Gives the number of elements, or nothing where the argument has no `count`.
std::optional<std::uint64_t> count_of(const Arg& arg, const Side& side, const Variables& variables);
/// Gives the bytes of one element of a buffer or of local memory.
std::size_t element_bytes_of(const Arg& arg, const Side& side, Precision precision,
                             const Variables& variables);

/// Works out a buffer's sizes and files. Throws Unsupported past a limit, and InputError for a
/// fault in the pair file.
Slot make_slot(const PairFile& file, const Side& side, const Setup& setup, const Arg& arg,
               const Variables& variables);

}  // namespace twinkern::pair
