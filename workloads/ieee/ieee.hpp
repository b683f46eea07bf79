#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

std::shared_ptr<const Workload> ieee_workload();

}  // namespace twinkern
