#pragma once

#include "workloads/sparse/cg_verifier.hpp"
#include "workloads/sparse/storage.hpp"

namespace twinkern::sparse {

/// These indices into the buffer "scalars" must match those in the CG kernels.
namespace at {
enum : std::uint8_t { rz, rz_old, rz_new, rr, pq, alpha, minus_alpha, beta, count, end };
}

/// A solver is built from these parts. The buffers b, d, x, r, z, p and q are vectors.
struct Parts {
  const System& system;
  const Setup& setup;
  const Storage& storage;
  Module& module;
  const Buffers& buffers;

  [[nodiscard]] Buffer& operator[](const std::string& name) const { return *buffers.at(name); }
  [[nodiscard]] bool has_jacobi() const { return !system.scaling.empty(); }
  /// Returns whether r . r needs its own dot product. Without Jacobi it equals r . z, and without a
  /// tolerance it is not used.
  [[nodiscard]] bool has_own_rr() const { return has_jacobi() && system.tolerance > 0; }
};

class Solver {
 public:
  virtual ~Solver() = default;
  /// Solves from x = 0, waits for the device to finish, and returns the number of iterations.
  virtual std::int64_t solve(std::int64_t most_iterations) = 0;
  [[nodiscard]] virtual std::vector<Operation> operations(std::uint64_t iterations) const = 0;
};

/// The plain solver, for `matched` and OpenMP, reads each dot product back to the host.
std::unique_ptr<Solver> plain_solver(const Parts& parts);
/// The library solver uses cuSPARSE and cuBLAS, and keeps its scalars on the device.
std::unique_ptr<Solver> library_solver(const Parts& parts);
std::unique_ptr<Solver> fused_solver(const Parts& parts);

/// The fused solver's kernels have at most this many blocks, and leave one partial sum for each.
std::uint64_t most_fused_blocks(const Setup& setup);

/// Repeats `step` for a solver whose scalars are on the device, and returns the iterations. The
/// host reads the scalars only every few iterations, and without a tolerance only at the end.
std::int64_t iterate_on_device(const System& system, Buffer& scalars, std::int64_t most_iterations,
                               const std::function<void()>& step);

}  // namespace twinkern::sparse
