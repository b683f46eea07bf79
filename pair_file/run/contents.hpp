#pragma once

#include "pair_file/run/array.hpp"
#include "pair_file/run/layout.hpp"

// What a pair's arguments hold. Each throws InputError where a value does not fit its type.
namespace twinkern::pair {

/// A scalar, a vector, or a struct as the language lays it out.
PackedValue pack_value(const Arg& arg, const Side& side, Precision precision,
                       const Variables& variables);

/// Tries the slot's range and formulas, without filling anything.
void require_fillable(const Slot& slot);
/// Gives the whole buffer at the start of a case of that side, with the guard zone after it.
Array initial_image(const Slot& slot, std::size_t side, std::uint64_t seed);
/// What the guard zone before the buffer holds.
Array front_guard(const Slot& slot, std::uint64_t seed);
/// The values of an image, without padding and guard zone.
Array values_in(Array image, const Slot& slot);
/// In the slot's type, unless only their sum counts.
Array expected_values(const Slot& slot);

}  // namespace twinkern::pair
