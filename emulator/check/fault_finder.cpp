#include "emulator/check/fault_finder.hpp"

#include <algorithm>

#include "emulator/check/barrier_divergence.hpp"
#include "emulator/check/race_finder.hpp"
#include "emulator/check/shared_bytes.hpp"
#include "emulator/check/traffic_counter.hpp"

namespace twinkern::emulator {
namespace {

std::uint32_t used_bytes_of(const Op& op, const Access& access) {
  std::uint32_t used = (1U << access.bytes) - 1;
  if (access.kind != AccessKind::read || access.values < 2) return used;
  const std::uint32_t bytes = access.bytes / access.values;
  for (std::uint32_t index = 0; index < access.values; ++index) {
    if (op[access.first_value + index].role == Role::discarded)
      used &= ~(((1U << bytes) - 1) << (index * bytes));
  }
  return used;
}

FaultKind kind_of_ending(const KernelFault& fault) {
  if (fault.kind == KernelFault::Kind::access) return FaultKind::access;
  const bool waits_at_barrier = std::ranges::any_of(fault.ops, [](const Op* op) {
    return op->flow == Flow::barrier || op->flow == Flow::collective ||
           op->flow == Flow::whole_warp;
  });
  return fault.kind == KernelFault::Kind::deadlock && waits_at_barrier ? FaultKind::barrier
                                                                       : FaultKind::other;
}

/// Where a barrier is missing, lanes of one warp race as those of different warps do, and some read
/// too early to find a value. An update such as `+=` races with both its read and its write.
bool follows_from(const Fault& fault, const Fault& race) {
  if (race.kind != FaultKind::race || &race == &fault) return false;
  if (fault.what == in_step_words) return race.places == fault.places;
  if (fault.what.starts_with("Write-write"))
    return race.places == fault.places && race.what == replace_all(fault.what, "Write-", "Read-");
  // A line of a library's serves many calls, so its faults may have nothing to do with each other.
  if (!fault.places.empty() && is_toolkit_header(fault.places[0].file)) return false;
  return fault.kind == FaultKind::uninitialised && race.what.find("global") == std::string::npos &&
         std::ranges::includes(race.places, fault.places);
}

}  // namespace

struct BlockRecords {
  BlockOrder order;
  ShadowMemory shadow;
  SharedBytes bytes;
  BarrierDivergence divergence;
};

struct FaultFinder::LaunchRecords {
  Sites sites;
  RecordBudget budget;
  FaultList faults;
  TrafficCounter traffic;
  Ordering ordering{budget};
  RaceFinder races{ordering, budget, faults};
  std::unordered_map<const Block*, BlockRecords> blocks;

  LaunchRecords(const KernelCode& code, FaultFinder& finder)
      : sites(code),
        budget(finder.record_bytes_),
        faults(sites, finder.faults_),
        traffic(sites, finder.traffic_) {}

  BlockRecords& of(const Warp& warp) { return blocks.at(warp.block); }

  void check(Request request) {
    if (request.lanes == 0) return;
    BlockRecords& block = of(request.warp);
    if (request.access.stage != CopyStage::completed) traffic.count(request);
    block.divergence.access(request.op, request.warp, request.lanes, faults);
    if (request.is_shared) {
      request.lanes = block.bytes.lanes_within_variables(request, faults);
      block.bytes.track_writing(request, sites, faults);
    }
    // A matrix instruction waits for the warp, and any lane may reach any of its elements.
    const bool is_by_whole_warp = request.op.flow == Flow::whole_warp;
    if (is_by_whole_warp) ordering.meet(block.order, request.warp, all_lanes, true);
    races.check(request, block.order, block.shadow);
    if (is_by_whole_warp) ordering.meet(block.order, request.warp, all_lanes, true);
  }
};

FaultFinder::FaultFinder(std::uint64_t record_bytes) : record_bytes_(record_bytes) {}
FaultFinder::~FaultFinder() = default;

std::vector<Fault> FaultFinder::faults() const {
  std::vector<Fault> causes;
  std::ranges::copy_if(faults_, std::back_inserter(causes), [&](const Fault& fault) {
    return std::ranges::none_of(faults_,
                                [&](const Fault& race) { return follows_from(fault, race); });
  });
  return causes;
}

std::vector<Traffic> FaultFinder::traffic() const {
  std::vector<Traffic> sorted = traffic_;
  std::ranges::stable_sort(sorted, std::greater(), &Traffic::excess);
  return sorted;
}

void FaultFinder::begin_launch(const LaunchState& launch) {
  launch_ = std::make_unique<LaunchRecords>(launch.code, *this);
}

void FaultFinder::end_launch(const LaunchState& launch, const KernelFault* fault) {
  if (fault != nullptr) {
    std::vector<Site> sites;
    sites.reserve(fault->ops.size());
    for (const Op* op : fault->ops) sites.push_back(launch.code.index_of(*op));
    std::string what = fault->summary;
    what.replace(0, 1, upper(what.substr(0, 1)));
    launch_->faults.add({kind_of_ending(*fault), what, {}, fault->thread}, sites);
  }
  launch_.reset();
}

void FaultFinder::begin_block(const Block& block) {
  BlockRecords& records = launch_->blocks[&block];
  records.order = {std::vector<WarpOrder>(block.warps.size())};
  records.shadow.clear();
  records.bytes.reset(block);
  records.divergence.reset(block);
}

void FaultFinder::access(const Op& op, const Warp& warp, const Access& access, Mask lanes,
                         const PerLane<std::uint64_t>& addresses) {
  Mask shared = 0;
  Mask global = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    const Window window = window_of(addresses[lane]);
    if (window == Window::shared) shared |= lane_bit(lane);
    if (window == Window::none) global |= lane_bit(lane);
  });
  if ((shared | global) == 0) return;
  const Site site = launch_->sites.of(op, warp);
  const std::uint32_t used = used_bytes_of(op, access);
  launch_->check({op, warp, access, addresses, site, shared, true, used});
  launch_->check({op, warp, access, addresses, site, global, false, used});
}

void FaultFinder::bad_access(const Op& op, const Warp& warp, unsigned lane, const BadAccess& bad) {
  const Site site = launch_->sites.of(op, warp);
  launch_->faults.report(FaultKind::access, bad.what, site, site, [&](Fault& fault) {
    fault.thread = warp.thread_name(lane);
    fault.detail = bad.where;
  });
}

void FaultFinder::fence(const Op& op, const Warp& warp, Mask lanes) {
  launch_->ordering.fence(launch_->of(warp).order, op, warp, lanes);
}

void FaultFinder::meet(const Warp& warp, Mask lanes, bool orders_memory) {
  launch_->ordering.meet(launch_->of(warp).order, warp, lanes, orders_memory);
}

void FaultFinder::outside_own_mask(const Op& op, const Warp& warp, unsigned lane) {
  const Site site = launch_->sites.of(op, warp);
  launch_->faults.report(FaultKind::barrier, "The mask of a _sync function leaves out its caller",
                         site, site, [&](Fault& fault) { fault.thread = warp.thread_name(lane); });
}

void FaultFinder::arrive(const Op& op, const Warp& warp, Mask lanes, unsigned barrier,
                         unsigned threads) {
  const auto& state = op.state_as<BarrierOp>();
  const bool waits = state.kind != BarrierOp::Kind::arrive;
  BlockRecords& block = launch_->of(warp);
  launch_->ordering.arrive(block.order, warp, barrier, waits, threads == 0);
  // Warps with different jobs may meet at any other barrier from different lines.
  if (state.is_aligned && waits && threads == 0 && barrier == 0)
    block.divergence.arrive(op, launch_->sites.of(op, warp), warp, lanes, launch_->faults);
}

void FaultFinder::release(const Block& block, unsigned barrier, std::uint32_t warps) {
  BlockRecords& records = launch_->blocks.at(&block);
  launch_->ordering.release(records.order, barrier, warps);
  if (barrier == 0) records.divergence.release();
}

void FaultFinder::exit(const Warp& warp, Mask lanes) {
  BlockRecords& block = launch_->of(warp);
  launch_->ordering.exit(block.order, warp);
  block.divergence.exit(warp, lanes);
}

}  // namespace twinkern::emulator
