#pragma once

#include <functional>
#include <map>
#include <string>

#include "core/device/element_type.hpp"

namespace twinkern::pair {

using Variables = std::map<std::string, Wide>;

/// An Expression is arithmetic in a pair file. Any fault in it throws an InputError that begins
/// with `origin`.
struct Expression {
  std::string text;
  std::string origin;  ///< An origin looks like "pair.toml:12: count".

  /// For an integer type, `/` drops the remainder as in C, unless ceil, floor or round is called;
  /// and the value must be whole and in range.
  [[nodiscard]] Wide value(const Variables& variables, Number type = Number::f64) const;
  /// Is like `value`, except that a real may also be `inf`, `-inf` or `nan`.
  [[nodiscard]] Wide argument(const Variables& variables, Number type) const;
  /// Gives the value, which must be a whole number of at least `least`.
  [[nodiscard]] std::uint64_t count(const Variables& variables, std::uint64_t least = 1) const;
  /// Gives a function that works out `value` for each index `i`.
  [[nodiscard]] std::function<Wide(std::uint64_t)> of_index(const Variables& variables,
                                                            Number type) const;
  /// Gives the names and the numbers in the text, in order.
  [[nodiscard]] Strings words() const;
};

/// Throws InputError, which begins with `what`, where the type cannot hold the value.
void require_in_type(Wide value, Number type, const std::function<std::string()>& what);

}  // namespace twinkern::pair
