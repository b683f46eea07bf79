#pragma once

#include "pair_file/read/pair_file.hpp"

namespace twinkern::pair {

/// It runs a pair's launches, and checks them against guard zones, what is expected and each other.
std::unique_ptr<Problem> make_problem(std::shared_ptr<const PairFile> file);

}  // namespace twinkern::pair
