#pragma once

#include "workloads/stencil/model.hpp"
#include "workloads/stencil/shape.hpp"

// What a case needs on a device, and the launches of its kernels.

namespace twinkern::stencil {

/// The same on every rank: its buffers take the largest part.
Plan plan_of(const Model& model, const Setup& setup);

/// One rank's view of its plan's program and buffers.
class Kernels {
 public:
  Kernels(Model its_model, const Setup& its_setup, Module& module, const Buffers& buffers);

  [[nodiscard]] Buffer& buffer(const std::string& name) const;
  /// A step reads one of two, and writes the other. Each holds the rows of `part.held`.
  [[nodiscard]] Buffer& field(std::size_t which) const;
  [[nodiscard]] Device& device() const { return module_.device(); }

  /// Updates these rows from `field(from)`. A baseline's does so on the host.
  [[nodiscard]] std::unique_ptr<Kernel> step(const Box& box, std::size_t from) const;
  /// `kernel` is halo_pack or halo_unpack, and takes the rows that these slots of "rows" list.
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
