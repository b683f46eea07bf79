#include <algorithm>
#include <set>

#include "core/system/host.hpp"
#include "core/timing/statistics.hpp"
#include "workloads/stencil/distributed_step.hpp"

namespace twinkern::stencil {

namespace {

constexpr int repeats = 7;
constexpr double steps_goal_s = 0.1;
constexpr double most_steps = 200;

double median_s(const std::function<void()>& stage, Ranks* in_step_with = nullptr) {
  std::vector<double> times_s;
  for (int i = 0; i < repeats; ++i) {
    gather(in_step_with, i);
    const Stopwatch watch;
    stage();
    times_s.push_back(watch.elapsed_s());
  }
  return estimate_median(times_s).median;
}

void time_steps(Breakdown& own, DistributedStep& distributed, std::size_t from, Ranks* ranks) {
  const Stopwatch watch;
  distributed.step(from);
  distributed.step(1 - from);
  const double step_s = std::ranges::max(gather(ranks, watch.elapsed_s() / 2));
  const auto steps = static_cast<std::size_t>(std::clamp(steps_goal_s / step_s, 4.0, most_steps));
  for (std::size_t i = 0; i < steps; ++i) distributed.step((from + i) % 2, &own);
  for (double* time_s : {&own.compute_s, &own.copies_s, &own.exchange_s, &own.waiting_s})
    *time_s /= static_cast<double>(steps);
}

/// The ranks of a node take turns, so that each finds the device and the bus free.
void time_stages(Breakdown& own, DistributedStep& distributed, const Kernels& kernels) {
  Ranks* ranks = kernels.part.others;
  kernels.device().finish();
  own.exchange.time_s = median_s([&] { distributed.exchange(0); }, ranks);
  own.exchange.latency_s = median_s([&] { distributed.exchange_empty_messages(); }, ranks);
  const int turn = ranks->rank_place().rank_on_node;
  const int last = std::ranges::max(gather(ranks, turn));
  for (int now = 0; now <= last; ++now) {
    if (now == turn) {
      own.device.time_s = median_s([&] { distributed.compute_on_device(0); });
      own.host.time_s = median_s([&] { distributed.compute_on_host(0); });
      own.copies.time_s = median_s([&] { distributed.copy_both_ways(0); });
      own.device.latency_s = median_s([&] { distributed.compute_one_row(0); });
      own.copies.latency_s = median_s([&] { distributed.copy_one_value(0); });
    }
    gather(ranks, now);
  }
}

void count_work(Breakdown& own, const Layout& layout, const Kernels& kernels) {
  const auto cells = [&](std::int64_t rows) {
    return static_cast<double>(rows * kernels.part.nx());
  };
  const auto bytes = [&](const Range& slots) {
    return static_cast<double>(slots.size() * kernels.row_bytes);
  };
  own.host.amount = cells(std::ssize(layout.host_rows));
  own.device.amount = cells(kernels.part.owned.size()) - own.host.amount;
  own.copies.amount = bytes(layout.to_device) + bytes(layout.from_early) + bytes(layout.from_late);
  for (const Layout::Link& link : layout.links) {
    for (const Range& run : link.sent) own.exchange.amount += bytes(run);
  }
}

Breakdown mean_of(const std::vector<Breakdown>& all) {
  const double weight = 1 / static_cast<double>(all.size());
  Breakdown mean;
  for (const Breakdown& each : all) {
    for (const auto share : {&Breakdown::compute_s, &Breakdown::copies_s, &Breakdown::exchange_s,
                             &Breakdown::waiting_s})
      mean.*share += weight * each.*share;
    for (const auto cost :
         {&Breakdown::device, &Breakdown::host, &Breakdown::copies, &Breakdown::exchange}) {
      for (const auto figure : {&Cost::amount, &Cost::time_s, &Cost::latency_s})
        (mean.*cost).*figure += weight * (each.*cost).*figure;
    }
  }
  return mean;
}

void count_hardware(Breakdown& whole, const Kernels& kernels) {
  const DeviceInfo& device = kernels.device().info();
  const std::array<std::size_t, 2> own{
      static_cast<std::size_t>(kernels.part.others->rank_place().node),
      std::hash<std::string>()(device.uuid.empty() ? device.selector : device.uuid)};
  std::set<std::size_t> nodes;
  std::set<std::array<std::size_t, 2>> devices;
  for (const auto& each : gather(kernels.part.others, own)) {
    nodes.insert(each[0]);
    devices.insert(each);
  }
  whole.nodes = nodes.size();
  whole.devices = devices.size();
}

}  // namespace

Breakdown break_down(const Kernels& kernels, DistributedStep& distributed, std::size_t from) {
  const Part& part = kernels.part;
  Breakdown own;
  time_steps(own, distributed, from, part.others);
  time_stages(own, distributed, kernels);
  count_work(own, distributed.layout(), kernels);

  Breakdown whole = mean_of(gather(part.others, own));
  whole.grid = part.grid;
  whole.ranks_y = part.cut.y;
  whole.ranks_z = part.cut.z;
  whole.host_threads = part.threads;
  whole.cell_bytes = kernels.row_bytes / part.grid[0];
  count_hardware(whole, kernels);
  return whole;
}

}  // namespace twinkern::stencil
