#pragma once

#include <array>

#include "ptx_tools/diff/line_keys.hpp"

namespace twinkern::ptx {

/// Both holds one value for each side of a diff.
template <class T>
using Both = std::array<T, 2>;

enum class Change : std::uint8_t {
  same,
  reallocated,  ///< The SASS differs only in its registers, which in SASS are physical.
  changed,
  moved,  ///< A moved line has a row at each of its two places.
  removed,
  added
};

struct Row {
  Change change = Change::same;
  Both<std::uint32_t> lines{none, none};
  std::uint32_t twin = none;  ///< For a moved line, `twin` is its index on the other side.
  /// `fields` has a bit for each field that differs. Bit 63 stands for all later fields too.
  std::uint64_t fields = 0;
  /// `values` marks the differing fields that look alike but whose symbols mean different things.
  std::uint64_t values = 0;

  static std::uint64_t bit_of(std::size_t field) {
    return std::uint64_t{1} << std::min<std::size_t>(field, 63);
  }
  [[nodiscard]] bool differs_in(std::size_t field) const { return (fields & bit_of(field)) != 0; }
  [[nodiscard]] bool differs_in_value(std::size_t field) const {
    return (values & bit_of(field)) != 0;
  }
};

/// Returns rows that cover every line of both routines, in order. The values of one routine are put
/// in one-to-one correspondence with those of the other, and a row is `same` only if its two lines
/// agree under it. So if all rows are `same`, the routines differ in nothing but names.
std::vector<Row> diff_routines(const Routine& a, const Routine& b,
                               const Both<Identities>& identities);

}  // namespace twinkern::ptx
