#pragma once

#include <optional>

#include "core/util/observer.hpp"
#include "core/workload/workload.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

struct SimulateJob {
  Request request;
  /// The default is the scene's own count. A window whose frames are not saved then runs without
  /// end.
  std::optional<std::int64_t> steps{};
  std::optional<std::int64_t> frames{};  ///< The count excludes the frame of the starting state.
  /// The default is the folder "frames", except that a window without --vtk saves no files.
  std::optional<Path> output{};
  bool with_vtk = false;
  bool is_live = false;
  bool is_mirrored = false;
  bool replaces = false;
};

struct SimulateOutcome {
  std::string summary;
  int exit_status = 0;
};

/// Runs a workload's scene, and shows or saves its frames. Throws InputError.
SimulateOutcome simulate(const SimulateJob& job, const Catalogue& catalogue, Observer& observer);

}  // namespace twinkern
