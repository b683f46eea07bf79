#pragma once

#include "core/device/ranks.hpp"
#include "workloads/stencil/kernels.hpp"
#include "workloads/stencil/layout.hpp"

namespace twinkern::stencil {

/// DistributedStep runs one rank's time step, which ends with its neighbours' new rows in place.
class DistributedStep {
 public:
  explicit DistributedStep(const Kernels& kernels);

  /// Copies the host's rows from `field(0)`, and poisons the host's rows for the next step.
  void load();

  /// The host's work and waits are added to a non-null `spent`, which slows the step a little.
  void step(std::size_t from, Breakdown* spent = nullptr);

  // Each of these four runs one stage of a step alone, and waits for it to end.
  void compute_on_device(std::size_t from);
  void compute_on_host(std::size_t from);
  void copy_both_ways(std::size_t from);
  void exchange(std::size_t from);
  // These three do minimal work, to measure the latency of a launch, a copy and an exchange.
  void compute_one_row(std::size_t from);
  void copy_one_value(std::size_t from);
  void exchange_empty_messages();

  [[nodiscard]] const Layout& layout() const { return layout_; }

 private:
  /// `phases_[from]` holds the launches and messages that advance `field(from)` by a step.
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
  PinnedMemory kept_;  ///< This holds the host's rows of both fields.
  std::unique_ptr<CopyQueue> copies_;
};

/// Times whole steps, and then each stage alone. The fields must be loaded again afterwards.
Breakdown break_down(const Kernels& kernels, DistributedStep& distributed, std::size_t from);

}  // namespace twinkern::stencil
