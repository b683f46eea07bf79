#pragma once

#include "workloads/matrix/limits.hpp"
#include "workloads/matrix/matrix.hpp"

namespace twinkern::sparse {

struct Generator {
  int dimensions = 0;  ///< A Laplacian's grid has 2 or 3 dimensions; 0 means the power law.
  std::int64_t size = 0;
  std::uint64_t seed = 1;
  MatrixShape shape{};
};

/// Returns whether the name begins with a generator's kind and a colon.
bool is_generator(const std::string& name);

/// Works out the shape without allocating the matrix. Throws Refusal for a bad name or size.
Generator parse_generator(const std::string& name);

/// Throws Refusal if the matrix would exceed the memory limit.
Matrix generate(const Generator& generator, const Limits& limits);

}  // namespace twinkern::sparse
