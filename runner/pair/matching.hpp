#pragma once

#include "core/check.hpp"
#include "runner/pair/array.hpp"
#include "runner/pair/layout.hpp"

namespace twinkern::pair {

/// Holds an output against a reference, as far as both go: value by value, or by their sums.
/// `against` names the reference: "OpenCL's", "y.npy". A NaN passes only where one is expected.
Check match(const Slot& slot, Language language, const Array& values, const Array& reference,
            const std::string& against);

/// A failed check, where the output holds a NaN.
std::optional<Check> find_nan(const Slot& slot, Language language, const Array& values);

/// A failed check, where the guard zone of `image` is no longer that of `initial`.
std::optional<Check> find_overrun(const Slot& slot, const Array& image, const Array& initial);

}  // namespace twinkern::pair
