#pragma once

#include "pair_file/run/array.hpp"
#include "record/read/recording.hpp"

namespace twinkern::pairing {

/// A Data is a stretch of bytes in a recording, which must outlive it.
struct Data {
  const record::Recording* recording = nullptr;
  const record::Blob* blob = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;

  [[nodiscard]] std::string read(std::uint64_t from = 0, std::uint64_t most = UINT64_MAX) const;
  /// Gives the byte where all are equal.
  [[nodiscard]] std::optional<std::uint8_t> only_byte() const;
  /// Compares the bytes themselves.
  bool operator==(const Data& other) const;
};

/// An Element says how a buffer's bytes are read as numbers. Only a vector of 3 has several lanes,
/// since the languages pad that alone differently.
struct Element {
  Number number = Number::u32;
  std::size_t lanes = 1;
  std::size_t stored_lanes = 1;

  [[nodiscard]] std::size_t bytes() const { return stored_lanes * bytes_of(number); }
  bool operator==(const Element&) const = default;
};

/// Gives the values of at most `count` elements from `first` on, without padding.
pair::Array values_of(const Data& data, const Element& element, std::uint64_t first = 0,
                      std::uint64_t count = UINT32_MAX);

/// Tells whether samples of the elements that both have agree to about three digits. That shows
/// which buffers are twins, and verifies nothing.
bool are_near(const Data& a, const Element& of_a, const Data& b, const Element& of_b,
              std::size_t least_percent = 99);

/// Tells whether the first values of both could be two draws from one source of random numbers.
bool look_drawn_alike(const Data& a, const Element& of_a, const Data& b, const Element& of_b);
/// Tells whether most of the first values differ from each other.
bool is_varied(const Data& data, const Element& element);
bool have_near_totals(const Data& a, const Element& of_a, const Data& b, const Element& of_b);

/// Tells whether the first bytes are likely to be numbers of this type.
bool looks_like(const Data& data, Number number);

}  // namespace twinkern::pairing
