#include "workloads/catalogue.hpp"

#include "workloads/dense/workloads.hpp"
#include "workloads/fdtd.hpp"
#include "workloads/handshake.hpp"
#include "workloads/ieee/ieee.hpp"
#include "workloads/memory/workloads.hpp"
#include "workloads/sparse/workloads.hpp"
#include "workloads/stencil/workloads.hpp"

namespace twinkern {

Catalogue builtin_catalogue() {
  return {fdtd_workload(),      diffusion_workload(), phasefield_workload(), dot_workload(),
          spmv_workload(),      cg_workload(),        sgemm_workload(),      nbody_workload(),
          fft_workload(),       stream_workload(),    transfer_workload(),   launch_workload(),
          atomics_workload(),   banks_workload(),     coalescing_workload(), memspaces_workload(),
          handshake_workload(), ieee_workload()};
}

}  // namespace twinkern
