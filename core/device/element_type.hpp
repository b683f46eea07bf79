#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "core/device/compiler.hpp"
#include "core/util/enums.hpp"

namespace twinkern {

enum class Number : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };
inline Strings enum_names(Number /*tag*/) {
  return {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"};
}

constexpr bool is_real(Number number) { return number >= Number::f16; }
constexpr std::size_t bytes_of(Number number) {
  const auto index = static_cast<unsigned>(number);
  return std::size_t{1} << (is_real(number) ? index - 7 : index / 2);
}

/// A Wide holds every value of every Number exactly.
using Wide = long double;

/// The finite values of a type lie between `least_of` and `most_of`.
Wide least_of(Number number);
Wide most_of(Number number);
/// Gives the gap between 1 and the next value, or 0 for an integer type.
double epsilon_of(Number number);
/// Gives the gap between neighbouring values of about the size of `value`.
Wide ulp_of(Number number, Wide value);
Wide load_number(Number number, const std::byte* from);
/// Rounds to the nearest real. An integer must be whole and in range.
void store_number(Number number, Wide value, std::byte* to);
/// Gives the shortest text that reads back as the same value.
std::string format_number(Number number, Wide value);

/// An element is a scalar, or a vector such as float4.
struct ElementType {
  Number number = Number::f32;
  std::size_t lanes = 1;

  bool operator==(const ElementType&) const = default;
  /// Gives a name such as "f32" or "f32x4".
  [[nodiscard]] std::string name() const;
  /// OpenCL pads a vector of three to four.
  [[nodiscard]] std::size_t stored_lanes(Language language) const {
    return lanes == 3 && language == Language::opencl ? 4 : lanes;
  }
  [[nodiscard]] std::size_t bytes(Language language) const {
    return stored_lanes(language) * bytes_of(number);
  }
  [[nodiscard]] std::size_t alignment(Language language) const;
};

/// Reads a name such as "f32x4". Throws InputError for an unknown one.
ElementType parse_element_type(const std::string& name);
/// Reads a type as CUDA or OpenCL spells it, such as "unsigned int const*" or "float4". Gives
/// nothing for a type that is no scalar, vector or pointer to one.
std::optional<ElementType> element_type_in_source(const std::string& type);

}  // namespace twinkern
