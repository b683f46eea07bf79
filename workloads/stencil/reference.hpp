#pragma once

#include "workloads/stencil/model.hpp"
#include "workloads/stencil/shape.hpp"

namespace twinkern::stencil {

/// Returns the box's rows after `steps`, in double precision, as on a grid that is not distributed.
/// Only the rows that can affect them in that time are computed.
std::vector<double> reference_rows(const Model& model, const Part& part, const Start& start,
                                   std::int64_t steps, const Box& box);

}  // namespace twinkern::stencil
