#pragma once

#include "emulator/check/fault_list.hpp"

namespace twinkern::emulator {

/// BarrierDivergence finds a `__syncthreads` that only some of a block's threads come to.
///
/// A card lets the others pass when a thread exits, and kernels count on that for an early
/// `return`. A thread has instead gone around the barrier if it made an access, before it exited,
/// that the others make only after the barrier.
class BarrierDivergence {
 public:
  void reset(const Block& block);

  void access(const Op& op, const Warp& warp, Mask lanes, FaultList& faults);
  /// The op must be an aligned barrier at which the whole block waits.
  void arrive(const Op& op, Site site, const Warp& warp, Mask lanes, FaultList& faults);
  void release();
  void exit(const Warp& warp, Mask lanes);

 private:
  struct Arrival {
    Site site = 0;
    std::uint32_t op_in_kernel = 0;
    std::vector<std::pair<std::string_view, std::uint32_t>> lines{};
    const Warp* warp = nullptr;
    unsigned lane = 0;
  };
  /// A thread has made an access, and then exited without coming to a barrier.
  struct LastAccess {
    const Warp* warp = nullptr;
    unsigned lane = 0;
    std::optional<Site> skipped_barrier{};
  };
  /// These are the ops of the kernel itself at which a warp's lanes have made accesses since their
  /// last barrier.
  struct RecentAccesses {
    std::vector<Mask> lanes_by_op;
    std::vector<std::uint32_t> ops;
  };

  /// Visits each op at which one of the lanes has a recent access, and forgets those accesses.
  template <class Visit>
  void take_recent(const Warp& warp, Mask lanes, const Visit& visit);

  std::vector<RecentAccesses> recent_;
  std::vector<bool> precedes_a_barrier_;
  std::map<std::uint32_t, LastAccess> before_exits_;
  std::optional<Arrival> first_arrival_;
};

}  // namespace twinkern::emulator
