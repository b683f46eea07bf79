#pragma once

#include "workloads/stencil/model.hpp"
#include "workloads/stencil/shape.hpp"

namespace twinkern::stencil {

/// A RowAt returns the host address of the row with this y and z.
using RowAt = std::function<std::byte*(std::int64_t y, std::int64_t z)>;

/// Advances `count` rows by a step, with OpenMP. `row_of(i)` gives row i's index in `part.held`.
void update_on_host(const Model& model, const Part& part, Precision precision, std::int64_t count,
                    const std::function<std::int64_t(std::int64_t)>& row_of, const RowAt& old,
                    const RowAt& next);

}  // namespace twinkern::stencil
