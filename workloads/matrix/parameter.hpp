#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

/// Gives the parameter `matrix`, with its defaults on a GPU and on a CPU.
Parameter matrix_parameter(Strings on_gpu, Strings on_cpu);

}  // namespace twinkern
