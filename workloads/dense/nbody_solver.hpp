#pragma once

#include <array>

#include "core/workload/workload.hpp"

namespace twinkern::nbody {

/// x, y and z, and then a position's mass.
using Quad = std::array<double, 4>;

struct Bodies {
  std::vector<Quad> positions;
  std::vector<Quad> velocities;  ///< half a step behind
};

/// G is 1.
struct Physics {
  double softening = 1.0 / 32;
  double step = 1.0 / 256;
};

Plan plan_of(const Setup& setup);

/// Leapfrog steps of any variant, in the buffers of its plan.
class Solver {
 public:
  Solver(const Setup& setup, const Physics& physics, Module& module, const Buffers& buffers);

  void load(const Bodies& bodies);
  void step() { step_->enqueue(); }
  Bodies read();
  /// Those of the last step.
  std::vector<Quad> accelerations();

 private:
  Precision precision_;
  Buffer& positions_;
  Buffer& velocities_;
  Buffer& pulls_;
  std::unique_ptr<Kernel> step_;
};

/// The OpenMP baseline, on buffers in host memory.
std::unique_ptr<Kernel> bind_openmp(Precision precision, const Physics& physics, Buffer& positions,
                                    Buffer& velocities, Buffer& pulls);

}  // namespace twinkern::nbody
