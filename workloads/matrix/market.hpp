#pragma once

#include "workloads/matrix/matrix.hpp"
#include "workloads/matrix/source.hpp"

namespace twinkern::sparse {

/// Reads Matrix Market text to its end. Throws InputError, "NAME:LINE: cause", or Refusal for a
/// fault that lies in no one line.
Matrix read_market(Source& source, const std::string& name, const Limits& limits);

}  // namespace twinkern::sparse
