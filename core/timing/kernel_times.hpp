#pragma once

#include "core/device/observed_module.hpp"
#include "core/results/results.hpp"
#include "core/timing/measuring_kernels.hpp"
#include "core/workload/workload.hpp"

namespace twinkern {

/// Times each kernel where it stands in the iteration, so that it meets the data and the cache that
/// the kernels before it leave. The times are by the kernels' names in the program. Gives none for
/// an iteration of one kernel. The instance must have been made on `module`, and be ready to run.
std::map<std::string, KernelTime> time_kernels(Instance& instance, ObservedModule& module,
                                               MeasuringKernels& measuring_kernels,
                                               const Plan& plan, bool cold);

}  // namespace twinkern
