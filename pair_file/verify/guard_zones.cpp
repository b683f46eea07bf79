#include "pair_file/verify/guard_zones.hpp"

#include <fmt/core.h>

#include <cstring>

namespace twinkern::pair {
namespace {

/// The mismatch's index counts values, outwards from the buffer, and is that of the nearest.
Mismatch changes_in_guard(const Slot& slot, std::span<const std::byte> now,
                          std::span<const std::byte> initial, bool is_before) {
  const Number number = slot.type.number;
  const std::size_t width = bytes_of(number);
  Mismatch found{slot.arg->name, "the guard zone", 0, "", "", 0, now.size() / width};
  found.is_overrun = true;
  found.next = "check";
  if (now.empty() || std::memcmp(now.data(), initial.data(), now.size()) == 0) return found;
  for (std::size_t i = 0; i < found.of; ++i) {
    const std::size_t at = (is_before ? found.of - 1 - i : i) * width;
    if (std::memcmp(&now[at], &initial[at], width) == 0 || found.count++ > 0) continue;
    found.index = i;
    found.value = format_number(number, load_number(number, &now[at]));
    found.expected = format_number(number, load_number(number, &initial[at]));
  }
  return found;
}

Verification failed_guard(const Mismatch& found, const std::string& where,
                          const std::string& place) {
  return {static_cast<double>(found.count),
          0,
          "the guard zone of " + found.buffer,
          fmt::format("a write {}: {} value{} of its guard zone changed, {}", where, found.count,
                      found.count == 1 ? "" : "s", place),
          found,
          "values"};
}

}  // namespace

std::optional<Verification> verify_guard_before(const Slot& slot, std::span<const std::byte> now,
                                                std::span<const std::byte> initial) {
  Mismatch found = changes_in_guard(slot, now, initial, true);
  if (found.count == 0) return std::nullopt;
  found.against = "the guard zone before it";
  found.index = found.index / slot.stored_lanes + 1;
  return failed_guard(found, "before the start of " + found.buffer,
                      fmt::format("the nearest at {}[-{}]", found.buffer, found.index));
}

std::optional<Verification> verify_guard_after(const Slot& slot, std::span<const std::byte> now,
                                               std::span<const std::byte> initial) {
  Mismatch found = changes_in_guard(slot, now, initial, false);
  if (found.count == 0) return std::nullopt;
  found.index = found.index / slot.stored_lanes + slot.count;
  return failed_guard(
      found, fmt::format("past the end of {}, which has {} elements", found.buffer, slot.count),
      fmt::format("the first at {}[{}]", found.buffer, found.index));
}

}  // namespace twinkern::pair
