#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace twinkern::ptx {

/// docs/reference/ptx.md lists the instructions of each category.
enum class Category : std::uint8_t {
  float16,
  float32,
  float64,
  integer,
  address,
  conversion,
  compare,
  move,
  load,
  store,
  atomic,
  copy,
  texture,
  control,
  synchronisation,
  warp,
  tensor,
  other,
  unknown
};

enum class Space : std::uint8_t { none, global, shared, local, constant, param, generic };

/// Every instruction is in exactly one class.
struct Class {
  Category category = Category::unknown;
  Space space = Space::none;  ///< Only loads, stores and atomics have a space.

  auto operator<=>(const Class&) const = default;
  /// Returns a name such as "float64" or "load.global".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool is_float() const { return category <= Category::float64; }
};

}  // namespace twinkern::ptx
