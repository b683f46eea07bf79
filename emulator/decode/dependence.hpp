#pragma once

#include "emulator/code/op.hpp"

namespace twinkern::emulator {

/// Sets `is_polled`, `closes_polling_loop` and `feeds_compare_and_swap` in a function's ops, which
/// are in flow order and still name their registers by number.
void mark_dependences(std::vector<OpDetails>& ops, std::uint32_t registers);

}  // namespace twinkern::emulator
