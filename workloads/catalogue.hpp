#pragma once

#include "core/workload.hpp"

namespace twinkern {

Catalogue builtin_catalogue();

}  // namespace twinkern
