#pragma once

#include "pair_file/read/pair_file.hpp"

namespace twinkern::pair {

/// Puts each parameter after all that its formula names. Throws InputError for a cycle.
std::vector<DerivedParameter> in_order_of_need(const std::vector<DerivedParameter>& derived);

/// Gives the setup with the file's derived parameters among its numbers and words.
Setup with_derived(const PairFile& file, Setup setup);

/// Gives what every expression of a case may name.
Variables variables_of(const Setup& setup);

}  // namespace twinkern::pair
