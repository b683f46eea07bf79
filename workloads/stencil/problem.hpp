#pragma once

#include "workloads/stencil/model.hpp"

namespace twinkern::stencil {

/// A rough start, and the reference for this rank's part of it.
std::unique_ptr<Problem> make_problem(Model model, const Setup& setup);

/// What that takes of a rank's memory.
double problem_bytes(const Model& model, const Setup& setup);

}  // namespace twinkern::stencil
