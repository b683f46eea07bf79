#include "emulator/run/collectives.hpp"

#include <algorithm>
#include <span>

#include "emulator/run/monitor.hpp"

namespace twinkern::emulator {
namespace {

/// Sets each lane's member mask, without the lanes that have exited, and returns their union.
Mask read_members(Warp& warp, const Path& path, PerLane<Mask>& members) {
  const auto& operand = path.op->state_as<Collective>().members_operand;
  warp.enter(*path.frame);
  Mask all = 0;
  for_each_lane(path.lanes, [&](unsigned lane) {
    members[lane] =
        operand ? warp.storage<Mask>((*path.op)[*operand])[lane] & warp.living : path.lanes;
    all |= members[lane];
  });
  return all;
}

void report_collective(const Warp& warp, const Exchange& exchange, bool orders_memory,
                       Monitor& monitor) {
  for (Mask left = exchange.lanes; left != 0;) {
    const Mask group = exchange.members[first_lane(left)] | lane_bit(first_lane(left));
    monitor.meet(warp, group, orders_memory);
    left &= ~group;
  }
}

void report_lanes_outside_their_masks(Warp& warp, const Path& path, const Exchange& exchange,
                                      Monitor& monitor) {
  warp.enter(*path.frame);
  for_each_lane(path.lanes, [&](unsigned lane) {
    if (!has_lane(exchange.members[lane], lane)) monitor.outside_own_mask(*path.op, warp, lane);
  });
}

void exchange_among(Warp& warp, std::span<const Path> paths, Exchange& exchange) {
  const auto for_each_operand = [&](bool reads, const auto& visit) {
    for (const Path& path : paths) {
      warp.enter(*path.frame);
      for (std::size_t k = 0; k < path.op->details->operands.size(); ++k) {
        const Operand operand = (*path.op)[k];
        if ((operand.role == Role::read) != reads || operand.role == Role::discarded) continue;
        for_each_lane(path.lanes,
                      [&](unsigned lane) { visit(operand, lane, exchange.values[k][lane]); });
      }
    }
  };
  for (Mask& members : exchange.members) members &= exchange.lanes;
  Monitor* monitor = warp.block->launch.monitor;
  if (monitor != nullptr) {
    for (const Path& path : paths) report_lanes_outside_their_masks(warp, path, exchange, *monitor);
  }
  const auto& collective = paths[0].op->state_as<Collective>();
  for_each_operand(true, [&](const Operand& operand, unsigned lane, std::uint64_t& value) {
    value = warp.get(operand, lane);
  });
  collective.exchange(exchange);
  for_each_operand(false, [&](const Operand& operand, unsigned lane, std::uint64_t value) {
    warp.set(operand, lane, value);
  });
  if (monitor != nullptr && collective.members_operand)
    report_collective(warp, exchange, collective.orders_memory, *monitor);
}

/// Gives the waiting lanes whose members all wait with the same mask.
Mask complete_lanes(Mask waiting, const PerLane<Mask>& members) {
  Mask complete = 0;
  for_each_lane(waiting, [&](unsigned lane) {
    Mask alike = 0;
    for_each_lane(waiting, [&](unsigned other) {
      if (members[other] == members[lane]) alike |= lane_bit(other);
    });
    if ((members[lane] & ~alike) == 0) complete |= lane_bit(lane);
  });
  return complete;
}

void resume_with_opcode(Warp& warp, const OpDetails& like) {
  const auto is_like = [&](const Path& path) {
    return path.state == Path::State::at_collective && path.op->details->opcode == like.opcode;
  };
  Exchange exchange;
  Mask waiting = 0;
  for (const Path& path : warp.paths) {
    if (!is_like(path)) continue;
    read_members(warp, path, exchange.members);
    waiting |= path.lanes;
  }
  exchange.lanes = complete_lanes(waiting, exchange.members);
  if (exchange.lanes == 0) return;
  std::vector<Path> going;
  for (Path& path : warp.paths) {
    if ((path.lanes & exchange.lanes) == 0) continue;
    going.push_back({path.op, path.frame, path.lanes & exchange.lanes});
    path.lanes &= ~exchange.lanes;
  }
  std::erase_if(warp.paths, [](const Path& path) { return path.lanes == 0; });
  exchange_among(warp, going, exchange);
  for (Path& path : going) {
    path.resume();
    warp.paths.push_back(path);
  }
}

void resume_whole_warp(Warp& warp) {
  Path whole = warp.paths.front();
  const auto is_there = [&](const Path& path) {
    return path.state == Path::State::at_whole_warp_op && path.op == whole.op &&
           path.frame == whole.frame;
  };
  if (!std::ranges::all_of(warp.paths, is_there)) return;
  whole.lanes = warp.living;
  run_collective_alone(warp, whole);
  whole.resume();
  warp.paths = {whole};
}

}  // namespace

bool run_collective_alone(Warp& warp, const Path& path) {
  const bool never_waits = warp.block->launch.code.warps_move_in_step();
  if (path.op->flow == Flow::whole_warp) {
    if (path.lanes != warp.living && !never_waits) return false;
    warp.enter(*path.frame);
    warp.active = path.lanes;
    path.op->run(*path.op, warp, path.lanes);
    return true;
  }
  Exchange exchange;
  exchange.lanes = path.lanes;
  if ((read_members(warp, path, exchange.members) & ~path.lanes) != 0 && !never_waits) return false;
  exchange_among(warp, {&path, 1}, exchange);
  return true;
}

void resume_collectives(Warp& warp) {
  if (warp.paths.empty()) return;
  resume_whole_warp(warp);
  PerLane<const OpDetails*> waited_at;
  std::size_t count = 0;
  for (const Path& path : warp.paths) {
    if (path.state == Path::State::at_collective) waited_at[count++] = path.op->details;
  }
  for (const OpDetails* details : std::span(waited_at).first(count))
    resume_with_opcode(warp, *details);
}

}  // namespace twinkern::emulator
