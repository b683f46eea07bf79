#pragma once

#include "workloads/matrix/limits.hpp"
#include "workloads/matrix/matrix.hpp"

namespace twinkern::sparse {

struct Generator {
  int dimensions = 0;  ///< of a Laplacian's grid; 0 for the power law
  std::int64_t size = 0;
  std::uint64_t seed = 1;
  MatrixShape shape{};
};

/// Whether the name begins as a generator's does, with its kind and a colon.
bool is_generator(const std::string& name);

/// Allocates nothing of the matrix. Throws Refusal.
Generator parse_generator(const std::string& name);

/// Throws Refusal.
Matrix generate(const Generator& generator, const Limits& limits);

}  // namespace twinkern::sparse
