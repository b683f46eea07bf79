#pragma once

#include "core/results/check_result.hpp"
#include "emulator/run/monitor.hpp"

namespace twinkern::emulator {

/// A FaultFinder is the monitor of `twinkern check`. It gathers the faults and the traffic of all
/// the launches that it is told of. A place without a file is a line of the PTX.
class FaultFinder final : public Monitor {
 public:
  static constexpr std::uint64_t usual_record_bytes = std::uint64_t{2} << 30U;

  /// A launch whose records would take more than `record_bytes` throws Unsupported.
  explicit FaultFinder(std::uint64_t record_bytes = usual_record_bytes);
  FaultFinder(const FaultFinder&) = delete;
  FaultFinder& operator=(const FaultFinder&) = delete;
  ~FaultFinder() override;

  /// Leaves out the faults that only follow from a race at the same lines.
  [[nodiscard]] std::vector<Fault> faults() const;
  /// The lines with the most excess come first.
  [[nodiscard]] std::vector<Traffic> traffic() const;

  void begin_launch(const LaunchState& launch) override;
  void end_launch(const LaunchState& launch, const KernelFault* fault) override;
  void begin_block(const Block& block) override;
  void access(const Op& op, const Warp& warp, const Access& access, Mask lanes,
              const PerLane<std::uint64_t>& addresses) override;
  void bad_access(const Op& op, const Warp& warp, unsigned lane, const BadAccess& bad) override;
  void fence(const Op& op, const Warp& warp, Mask lanes) override;
  void meet(const Warp& warp, Mask lanes, bool orders_memory) override;
  void outside_own_mask(const Op& op, const Warp& warp, unsigned lane) override;
  void arrive(const Op& op, const Warp& warp, Mask lanes, unsigned barrier,
              unsigned threads) override;
  void release(const Block& block, unsigned barrier, std::uint32_t warps) override;
  void exit(const Warp& warp, Mask lanes) override;

 private:
  struct LaunchRecords;

  std::uint64_t record_bytes_;
  std::unique_ptr<LaunchRecords> launch_;
  std::vector<Fault> faults_;
  std::vector<Traffic> traffic_;
};

}  // namespace twinkern::emulator
