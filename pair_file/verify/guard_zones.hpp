#pragma once

#include <span>

#include "core/verify/verification.hpp"
#include "pair_file/run/slot.hpp"

// Both functions give a failed verification where the bytes of a buffer's guard zone have changed.
namespace twinkern::pair {

std::optional<Verification> verify_guard_before(const Slot& slot, std::span<const std::byte> now,
                                                std::span<const std::byte> initial);
std::optional<Verification> verify_guard_after(const Slot& slot, std::span<const std::byte> now,
                                               std::span<const std::byte> initial);

}  // namespace twinkern::pair
