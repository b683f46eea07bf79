#pragma once

#include "workloads/stencil/distributed_step.hpp"

namespace twinkern::stencil {

/// Solver steps one rank's part with any variant. If there are several ranks, all call it together.
class Solver {
 public:
  Solver(Model model, const Setup& setup, Module& module, const Buffers& buffers);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver() = default;

  void load(const Start& start);
  /// Advances the fields by `fused()` time steps.
  void pass();
  [[nodiscard]] std::int64_t fused() const;
  /// Returns the rows that this rank owns in these planes, which must lie in its part.
  [[nodiscard]] std::vector<double> read(const Range& planes) const;
  /// Returns nothing if there is only one rank. The fields must be loaded again afterwards.
  std::optional<Breakdown> break_down();

  [[nodiscard]] const Part& part() const { return kernels_.part; }

 private:
  Kernels kernels_;
  /// `whole_[from]` steps `field(from)`. It is empty if the grid is distributed.
  std::vector<std::unique_ptr<Kernel>> whole_;
  std::unique_ptr<DistributedStep> distributed_;
  std::size_t from_ = 0;
};

}  // namespace twinkern::stencil
