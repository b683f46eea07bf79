#pragma once

#include "core/workload/workload.hpp"

namespace twinkern::test {

std::shared_ptr<const Workload> faulty_split_workload();

}  // namespace twinkern::test
