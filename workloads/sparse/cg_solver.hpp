#pragma once

#include "workloads/sparse/cg_judge.hpp"
#include "workloads/sparse/storage.hpp"

namespace twinkern::sparse {

/// The places in the buffer "scalars", as in the kernels.
namespace at {
enum : std::uint8_t { rz, rz_old, rz_new, rr, pq, alpha, minus_alpha, beta, count, end };
}

/// What a solver is built from. The buffers b, d, x, r, z, p and q are vectors.
struct Parts {
  const System& system;
  const Setup& setup;
  const Storage& storage;
  Module& module;
  const Buffers& buffers;

  [[nodiscard]] Buffer& operator[](const std::string& name) const { return *buffers.at(name); }
  [[nodiscard]] bool has_jacobi() const { return !system.scaling.empty(); }
  /// Otherwise r . z is r . r, or nobody asks for that.
  [[nodiscard]] bool has_own_rr() const { return has_jacobi() && system.tolerance > 0; }
};

class Solver {
 public:
  virtual ~Solver() = default;
  /// From x = 0. It has ended when this returns, and gives the iterations that it took.
  virtual std::int64_t solve(std::int64_t most_iterations) = 0;
  [[nodiscard]] virtual std::vector<Operation> operations(std::uint64_t iterations) const = 0;
};

/// One operation a launch, and each dot product read by the host: `matched`, and OpenMP.
std::unique_ptr<Solver> plain_solver(const Parts& parts);
/// cuSPARSE and cuBLAS, with the scalars on the device.
std::unique_ptr<Solver> library_solver(const Parts& parts);
std::unique_ptr<Solver> fused_solver(const Parts& parts);

/// The fused solver's kernels have at most so many blocks, and leave as many partial sums.
std::uint64_t most_fused_blocks(const Setup& setup);

/// For a solver with its scalars on the device. The host looks at them only every few iterations,
/// and without a tolerance only at the end.
std::int64_t iterate_on_device(const System& system, Buffer& scalars, std::int64_t most_iterations,
                               const std::function<void()>& step);

}  // namespace twinkern::sparse
