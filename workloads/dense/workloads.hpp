#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

std::shared_ptr<const Workload> sgemm_workload();
std::shared_ptr<const Workload> nbody_workload();
std::shared_ptr<const Workload> fft_workload();

}  // namespace twinkern
