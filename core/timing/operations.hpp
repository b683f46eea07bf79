#pragma once

#include "core/results/results.hpp"
#include "core/timing/measuring_kernels.hpp"
#include "core/workload/workload.hpp"

namespace twinkern {

/// Times each of the instance's operations in batches of its own, by the device's best timer.
std::vector<OperationTime> time_operations(Instance& instance, MeasuringKernels& measuring_kernels);

}  // namespace twinkern
