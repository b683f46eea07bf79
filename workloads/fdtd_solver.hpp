#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/workload/workload.hpp"
#include "workloads/fdtd_reference.hpp"

namespace twinkern::fdtd {

/// Fills in the defaults of the tuned variant's parameters `rows` and `fuse`.
bool settle(Setup& setup, bool on_gpu);
Plan make_plan(const Setup& setup);

class Solver {
 public:
  Solver(const Setup& setup, Module& module, const Buffers& buffers);

  void load(const Start& start);
  /// Advances the fields by `fused()` time steps.
  void pass();
  [[nodiscard]] std::size_t fused() const { return fused_; }
  [[nodiscard]] std::vector<double> read(std::size_t field, std::size_t first_row,
                                         std::size_t rows) const;

 private:
  /// A Phase names the buffers that hold the fields, and the launches of the pass that reads them.
  struct Phase {
    std::array<Buffer*, 3> fields{};
    std::vector<std::unique_ptr<Kernel>> kernels{};
  };

  Module& module_;
  std::size_t size_;
  Precision precision_;
  std::size_t fused_;
  std::vector<Phase> phases_;  ///< An in-place variant has one phase; the tuned one alternates two.
  std::size_t phase_ = 0;
};

}  // namespace twinkern::fdtd
