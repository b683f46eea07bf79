#pragma once

#include <optional>

#include "core/util/observer.hpp"
#include "core/workload/workload.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

struct SimulateJob {
  Request request;
  std::optional<std::int64_t> steps{};   ///< nothing: the scene's own, or with a window no end
  std::optional<std::int64_t> frames{};  ///< after that of the start
  std::optional<Path> output{};          ///< nothing: "frames", or with a window no files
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
