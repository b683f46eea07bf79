#pragma once

#include "workloads/stencil/distributed_step.hpp"

namespace twinkern::stencil {

/// Time steps of any variant, on one rank's part. With several ranks, all call it together.
class Solver {
 public:
  Solver(Model model, const Setup& setup, Module& module, const Buffers& buffers);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver() = default;

  void load(const Start& start);
  /// Takes `fused()` time steps.
  void pass();
  [[nodiscard]] std::int64_t fused() const;
  /// The rank's own rows in these of its planes.
  [[nodiscard]] std::vector<double> read(const Range& planes) const;
  /// Nothing on one rank. The fields must be loaded again afterwards.
  std::optional<Breakdown> break_down();

  [[nodiscard]] const Part& part() const { return kernels_.part; }

 private:
  Kernels kernels_;
  std::vector<std::unique_ptr<Kernel>> whole_;  ///< from each field, where the grid is not split
  std::unique_ptr<DistributedStep> distributed_;
  std::size_t from_ = 0;
};

}  // namespace twinkern::stencil
