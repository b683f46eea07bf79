#pragma once

#include "core/workload/snapshot.hpp"
#include "core/workload/workload.hpp"

// `simulate` runs a scene, which is a workload's kernels from a start that is worth looking at.

namespace twinkern {

class Scene {
 public:
  virtual ~Scene() = default;

  /// Goes to the start, from which the same steps always give the same states.
  virtual void rewind() = 0;
  /// Enqueues one time step.
  virtual void step() = 0;
  /// Fills in everything but the snapshot's `time`.
  virtual Snapshot snapshot() = 0;

  View view{};
  double step_time = 1;          ///< The time is in the model's own unit.
  std::int64_t usual_steps = 1;  ///< All of interest happens within so many steps.
  std::string legend{};          ///< The legend tells what the scene's pictures show.
};

SceneInfo pulse_scene();
SceneInfo diffusion_scene();
SceneInfo dendrite_scene();
SceneInfo galaxies_scene();

}  // namespace twinkern
