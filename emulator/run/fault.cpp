#include "emulator/run/fault.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/util/text.hpp"
#include "ptx_tools/parse/names.hpp"

namespace twinkern::emulator {
namespace {

std::string waiting_at(const Op& op, std::uint64_t threads, const KernelCode& code) {
  const bool is_wait =
      op.flow == Flow::barrier || op.flow == Flow::collective || op.flow == Flow::whole_warp;
  return fmt::format("{} {} at {}{}", threads, threads == 1 ? "thread waits" : "threads wait",
                     is_wait ? op.details->opcode + " on " : "", code.place_of(op));
}

/// A path in a loop stands at its first op, but the op that it polls with tells users more.
const Op* telling_op(const Path& path, const KernelCode& code) {
  if (!path.can_run()) return path.op;
  const Op* polled = nullptr;
  for (const Op& op : std::span(code.ops).subspan(code.index_of(*path.op))) {
    if (polled == nullptr && op.details->is_polled) polled = &op;
    if (polled != nullptr && op.target == path.op) return polled;
  }
  return path.op;
}

}  // namespace

void throw_fault(KernelFault::Kind kind, const std::string& summary, const Op& op, const Warp& warp,
                 unsigned lane) {
  const KernelCode& code = warp.block->launch.code;
  const std::string thread = warp.thread_name(lane);
  throw KernelFault(fmt::format("{}: {}, by {} at {}", ptx::source_name(code.kernel().name),
                                summary, thread, code.place_of(op)),
                    kind, summary, thread, {&op});
}

void throw_deadlock(const std::vector<const Block*>& blocks) {
  const KernelCode& code = blocks.at(0)->launch.code;
  std::map<const Op*, std::uint64_t> threads_at;
  std::string thread;
  bool has_held_lanes = false;
  for (const Block* block : blocks) {
    for (const Warp& warp : block->warps) {
      has_held_lanes = has_held_lanes || (code.warps_move_in_step() && warp.paths.size() > 1);
      for (const Path& path : warp.paths) {
        threads_at[telling_op(path, code)] += std::popcount(path.lanes);
        if (thread.empty()) thread = warp.thread_name(first_lane(path.lanes));
      }
    }
  }
  std::vector<const Op*> ops;
  Strings waits;
  for (const auto& [op, threads] : threads_at) {
    ops.push_back(op);
    waits.push_back(waiting_at(*op, threads, code));
  }
  std::string message =
      fmt::format("{}: deadlock: {}", ptx::source_name(code.kernel().name), some_of(waits, 8));
  if (has_held_lanes) {
    message += fmt::format(
        ". Under sm_{} a warp runs one side of a branch to its end before the other; from "
        "compute_70 on, its lanes take turns",
        code.architecture);
  }
  throw KernelFault(message, KernelFault::Kind::deadlock, "Deadlock", thread, ops);
}

}  // namespace twinkern::emulator
