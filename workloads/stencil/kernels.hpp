#pragma once

#include "workloads/stencil/model.hpp"
#include "workloads/stencil/shape.hpp"

namespace twinkern::stencil {

/// The plan is the same on every rank, because its buffers are sized for the largest part.
Plan plan_of(const Model& model, const Setup& setup);

/// Kernels binds one rank's launches to the program and the buffers of its plan.
class Kernels {
 public:
  Kernels(Model its_model, const Setup& its_setup, Module& module, const Buffers& buffers);

  [[nodiscard]] Buffer& buffer(const std::string& name) const;
  /// A step reads one of fields 0 and 1, and writes the other. Each holds the rows of `part.held`.
  [[nodiscard]] Buffer& field(std::size_t which) const;
  [[nodiscard]] Device& device() const { return module_.device(); }

  /// Binds the update of the box's rows from `field(from)`. The host baseline updates all rows.
  [[nodiscard]] std::unique_ptr<Kernel> step(const Box& box, std::size_t from) const;
  /// `kernel` is halo_pack or halo_unpack. It moves the rows listed in these slots of "rows".
  [[nodiscard]] std::unique_ptr<Kernel> move_rows(const char* kernel, std::size_t which,
                                                  Buffer& packed, const Range& slots) const;

  const Model model;
  const Setup setup;
  const Part part;
  const std::size_t row_values;
  const std::size_t row_bytes;

 private:
  Module& module_;
  const Buffers& buffers_;
};

}  // namespace twinkern::stencil
