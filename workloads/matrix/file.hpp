#pragma once

#include "workloads/matrix/limits.hpp"
#include "workloads/matrix/matrix.hpp"

namespace twinkern::sparse {

/// Matrix Market text, or a tar archive with some, packed by gzip or not. The content decides,
/// and not the name. Throws InputError.
Matrix read_matrix_file(const std::string& path, const Limits& limits);

}  // namespace twinkern::sparse
