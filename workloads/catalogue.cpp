#include "workloads/catalogue.hpp"

#include "workloads/fdtd.hpp"

namespace twinkern {

Catalogue builtin_catalogue() { return {fdtd_workload()}; }

}  // namespace twinkern
