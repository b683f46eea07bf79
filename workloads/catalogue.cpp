#include "workloads/catalogue.hpp"

#include "workloads/fdtd.hpp"
#include "workloads/handshake.hpp"

namespace twinkern {

Catalogue builtin_catalogue() { return {fdtd_workload(), handshake_workload()}; }

}  // namespace twinkern
