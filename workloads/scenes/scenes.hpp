#pragma once

#include "core/workload/snapshot.hpp"
#include "core/workload/workload.hpp"

// What `simulate` runs: a workload's kernels, from a start that is worth looking at.

namespace twinkern {

class Scene {
 public:
  virtual ~Scene() = default;

  /// Goes to the start, from which the same steps always give the same states.
  virtual void rewind() = 0;
  /// Enqueues one.
  virtual void step() = 0;
  /// All but the time.
  virtual Snapshot snapshot() = 0;

  View view{};
  double step_time = 1;          ///< in the model's own unit
  std::int64_t usual_steps = 1;  ///< in which all of interest happens
  std::string legend{};          ///< what its pictures show
};

SceneInfo pulse_scene();
SceneInfo diffusion_scene();
SceneInfo dendrite_scene();
SceneInfo galaxies_scene();

}  // namespace twinkern
