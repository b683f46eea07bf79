#pragma once

#include "workloads/matrix/limits.hpp"
#include "workloads/matrix/matrix.hpp"

namespace twinkern::sparse {

/// Reads a Matrix Market file, or a tar archive that holds one; either may be packed by gzip. The
/// format is told by the content, and not by the name. Throws InputError.
Matrix read_matrix_file(const std::string& path, const Limits& limits);

}  // namespace twinkern::sparse
