#pragma once

#include "core/workload/workload.hpp"

namespace twinkern::test {

/// The probe has small kernels with exact answers. `builtins` reads every work-item function and
/// takes two `__local` arguments, `constant` takes a `__constant` one, and in `loop` thread t takes
/// t turns.
std::shared_ptr<const Workload> probe_workload();

}  // namespace twinkern::test
