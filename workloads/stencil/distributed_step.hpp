#pragma once

#include "core/device/ranks.hpp"
#include "workloads/stencil/kernels.hpp"
#include "workloads/stencil/layout.hpp"

namespace twinkern::stencil {

/// A time step of one rank among several, which ends with its neighbours' new rows in place.
class DistributedStep {
 public:
  explicit DistributedStep(const Kernels& kernels);

  /// Takes the host's rows from `field(0)`, and poisons those of the next step.
  void load();

  /// With `spent`, it also adds up what the host does and waits for, which slows it a little.
  void step(std::size_t from, Breakdown* spent = nullptr);

  // The stages of a step, each by itself and to its end.
  void compute_on_device(std::size_t from);
  void compute_on_host(std::size_t from);
  void copy_both_ways(std::size_t from);
  void exchange(std::size_t from);
  // The least that a launch, a copy and an exchange can cost.
  void compute_one_row(std::size_t from);
  void copy_one_value(std::size_t from);
  void greet_neighbours();

  [[nodiscard]] const Layout& layout() const { return layout_; }

 private:
  /// What takes `field(from)` a step on.
  struct Phase {
    std::unique_ptr<Kernel> early;
    std::unique_ptr<Kernel> pack_early;
    std::unique_ptr<Kernel> late;
    std::unique_ptr<Kernel> pack_late;
    std::unique_ptr<Kernel> unpack;
    std::unique_ptr<Kernel> one_row;
    std::vector<Message> sent{};
    std::vector<Message> received{};
  };

  [[nodiscard]] std::span<std::byte> kept(std::size_t which, const Range& slots) const;
  void open();

  const Kernels& kernels_;
  Layout layout_;
  Buffer& to_device_;
  Buffer& from_early_;
  Buffer& from_late_;
  std::vector<Phase> phases_;
  PinnedMemory kept_;  ///< the host's rows of both fields
  std::unique_ptr<CopyQueue> copies_;
};

/// Times whole steps, and then each stage by itself. It leaves the fields in no useful state.
Breakdown break_down(const Kernels& kernels, DistributedStep& distributed, std::size_t from);

}  // namespace twinkern::stencil
