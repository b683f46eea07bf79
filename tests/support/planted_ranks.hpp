#pragma once

#include "core/workload/workload.hpp"

namespace twinkern::test {

std::shared_ptr<const Workload> faulty_distributed_workload();

}  // namespace twinkern::test
