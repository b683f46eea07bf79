#pragma once

#include <array>

#include "core/workload/workload.hpp"

namespace twinkern::nbody {

/// A Quad holds x, y and z. In a position, the fourth value is the body's mass.
using Quad = std::array<double, 4>;

struct Bodies {
  std::vector<Quad> positions;
  std::vector<Quad> velocities;  ///< The velocities are half a time step behind the positions.
};

/// The gravitational constant is 1.
struct Physics {
  double softening = 1.0 / 32;
  double step = 1.0 / 256;
};

Plan plan_of(const Setup& setup);

/// Solver takes leapfrog steps with any variant, in the buffers that `plan_of` describes.
class Solver {
 public:
  Solver(const Setup& setup, const Physics& physics, Module& module, const Buffers& buffers);

  void load(const Bodies& bodies);
  void step() { step_->enqueue(); }
  Bodies read();
  /// Returns the accelerations that the last step used.
  std::vector<Quad> accelerations();

 private:
  Precision precision_;
  Buffer& positions_;
  Buffer& velocities_;
  Buffer& pulls_;
  std::unique_ptr<Kernel> step_;
};

/// Binds the OpenMP baseline. The buffers must be in host memory.
std::unique_ptr<Kernel> bind_openmp(Precision precision, const Physics& physics, Buffer& positions,
                                    Buffer& velocities, Buffer& pulls);

}  // namespace twinkern::nbody
