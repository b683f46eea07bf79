#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

std::shared_ptr<const Workload> dot_workload();
std::shared_ptr<const Workload> spmv_workload();
std::shared_ptr<const Workload> cg_workload();

}  // namespace twinkern
