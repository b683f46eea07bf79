#pragma once

#include <memory>

#include "core/workload/workload.hpp"

namespace twinkern {

std::shared_ptr<const Workload> fdtd_workload();

}  // namespace twinkern
