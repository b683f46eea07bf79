#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

std::shared_ptr<const Workload> diffusion_workload();
std::shared_ptr<const Workload> phasefield_workload();

}  // namespace twinkern
