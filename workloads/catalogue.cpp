#include "workloads/catalogue.hpp"

#include "workloads/fdtd.hpp"
#include "workloads/handshake.hpp"
#include "workloads/sparse/workloads.hpp"

namespace twinkern {

Catalogue builtin_catalogue() {
  return {fdtd_workload(), dot_workload(), spmv_workload(), cg_workload(), handshake_workload()};
}

}  // namespace twinkern
