#pragma once

#include "core/workload.hpp"

namespace twinkern {

std::shared_ptr<const Workload> ieee_workload();

}  // namespace twinkern
