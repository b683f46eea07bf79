#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

Catalogue builtin_catalogue();

}  // namespace twinkern
