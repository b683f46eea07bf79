#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/workload/workload.hpp"
#include "workloads/fdtd_reference.hpp"

namespace twinkern::fdtd {

/// Fills in `rows` and `fuse`.
bool settle(Setup& setup, bool on_gpu);
Plan make_plan(const Setup& setup);

/// The FDTD kernels of one variant, stepping fields on a device.
class Solver {
 public:
  Solver(const Setup& setup, Module& module, const Buffers& buffers);

  void load(const Start& start);
  /// Takes `fused()` time steps.
  void pass();
  [[nodiscard]] std::size_t fused() const { return fused_; }
  [[nodiscard]] std::vector<double> read(std::size_t field, std::size_t first_row,
                                         std::size_t rows) const;

 private:
  /// Where the fields stand, and the launches that take them a pass on.
  struct Phase {
    std::array<Buffer*, 3> fields{};
    std::vector<std::unique_ptr<Kernel>> kernels{};
  };

  std::size_t size_;
  Precision precision_;
  std::size_t fused_;
  std::vector<Phase> phases_;  ///< one for a variant that works in place, else two in turn
  std::size_t phase_ = 0;
};

}  // namespace twinkern::fdtd
