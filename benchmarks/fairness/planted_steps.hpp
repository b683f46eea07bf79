#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

/// Gives the workload `steps`, whose iteration is 50 steps of matched FDTD. Its variants
/// `more-cuda` and `more-opencl` take 51 in that API, which is 2% more work.
std::shared_ptr<const Workload> planted_steps_workload();

}  // namespace twinkern
