#pragma once

#include "workloads/stencil/model.hpp"

namespace twinkern::stencil {

/// The problem holds a noisy start, and the reference for this rank's part of the grid.
std::unique_ptr<Problem> make_problem(Model model, const Setup& setup);

/// Returns the host memory that `make_problem` needs on one rank.
double problem_bytes(const Model& model, const Setup& setup);

}  // namespace twinkern::stencil
