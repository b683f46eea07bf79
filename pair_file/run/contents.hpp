#pragma once

#include "pair_file/run/array.hpp"
#include "pair_file/run/slot.hpp"

// The functions here work out what a pair file's arguments hold. Each throws InputError where a
// value does not fit its type.
namespace twinkern::pair {

/// Throws where the slot's range or formulas cannot be worked out. Nothing is filled.
void require_fillable(const Slot& slot);
/// Gives the whole buffer at the start of a case of that side, with the guard zone after it.
Array initial_image(const Slot& slot, std::size_t side, std::uint64_t seed);
/// Gives what the guard zone before the buffer holds.
Array front_guard(const Slot& slot, std::uint64_t seed);
/// Gives the values of an image, without padding and guard zone.
Array values_in(Array image, const Slot& slot);
/// The values have the slot's type, unless only their sum is compared.
Array expected_values(const Slot& slot);
/// The values have the type of the recording's file.
Array recorded_values(const Slot& slot);

/// Gives the values of one column of an image of structs.
Array column_of(const Array& image, const Slot& column);
void put_column(const Array& values, const Slot& column, Array& image);

}  // namespace twinkern::pair
