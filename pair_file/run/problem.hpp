#pragma once

#include "pair_file/read/pair_versions.hpp"

namespace twinkern::pair {

/// The problem's instances run a pair file's launches, and verify them against guard zones,
/// expected values and each other.
std::unique_ptr<Problem> make_problem(std::shared_ptr<PairVersions> versions);

}  // namespace twinkern::pair
