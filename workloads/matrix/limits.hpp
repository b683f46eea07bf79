#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>

#include "core/system/host.hpp"
#include "core/util/text.hpp"

namespace twinkern::sparse {

/// Rows, columns and entries are limited because kernels and vendors' libraries index with 32 bits.
constexpr std::int64_t most_count = INT32_MAX;

struct Limits {
  std::uint64_t memory_bytes = host_available_bytes();
  std::uint64_t unpacked_bytes = std::uint64_t{16} << 30U;
};

/// A Refusal gives only a cause. A caller that knows the file and line turns it into an InputError.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

constexpr std::uint64_t csr_bytes(std::uint64_t rows, std::uint64_t entries) {
  return sizeof(std::int32_t) * (rows + 1 + entries) + sizeof(double) * entries;
}

/// Throws Refusal for far more rows or columns than entries. Every row takes memory, and in a
/// product so does every column, so a file's size line alone could otherwise claim gigabytes.
inline void require_filled(std::int64_t count, const char* what, std::int64_t entries) {
  constexpr std::int64_t most_without_entries = std::int64_t{4} << 20U;
  constexpr std::int64_t most_for_an_entry = 64;
  if (count <= most_without_entries + most_for_an_entry * entries) return;
  throw Refusal(fmt::format(
      "the matrix needs at least {} of memory for its {} {}, nearly all of which are empty; with "
      "{} "
      "{}, the most is {}",
      format_bytes(static_cast<double>(csr_bytes(count, 0))), count, what, entries,
      entries == 1 ? "entry" : "entries", most_without_entries + most_for_an_entry * entries));
}

inline void require_memory(std::uint64_t bytes, const Limits& limits) {
  if (bytes <= limits.memory_bytes) return;
  throw Refusal(fmt::format("the matrix needs at least {} of memory, and {} is free",
                            format_bytes(static_cast<double>(bytes)),
                            format_bytes(static_cast<double>(limits.memory_bytes))));
}

}  // namespace twinkern::sparse
