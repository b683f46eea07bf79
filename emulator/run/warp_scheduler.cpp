#include "emulator/run/warp_scheduler.hpp"

#include <algorithm>

#include "emulator/run/barriers.hpp"
#include "emulator/run/calls.hpp"
#include "emulator/run/collectives.hpp"
#include "emulator/run/monitor.hpp"

namespace twinkern::emulator {
namespace {

/// A polling loop yields after this many looks, which is far fewer than a bounded wait allows.
constexpr std::int32_t looks_of_turn = 64;

Mask guarded_lanes(const Op& op, const Warp& warp, Mask lanes) {
  if (!op.is_guarded) return lanes;
  const Mask guard = *reinterpret_cast<const Mask*>(warp.bases[0] + op.guard_offset);
  return lanes & (op.is_guard_negated ? ~guard : guard);
}

/// A callee runs to its end before the lanes that did not call it go on.
bool runs_before(const Path& a, const Path& b) {
  return a.frame->depth != b.frame->depth ? a.frame->depth > b.frame->depth : a.op < b.op;
}

class WarpScheduler {
 public:
  explicit WarpScheduler(Warp& warp) : warp_(warp), code_(warp.block->launch.code) {}

  Turn run() {
    while (!warp_.is_at_barrier && turn_ <= Turn::stopped && take_next_path()) {
      turn_ = Turn::stopped;
      run_path();
    }
    return turn_;
  }

 private:
  /// Takes the first ready path out of the warp's, together with every other that stands with it.
  bool take_next_path() {
    std::vector<Path>& paths = warp_.paths;
    const Path* first = nullptr;
    for (const Path& each : paths) {
      if (each.state == Path::State::ready && (first == nullptr || runs_before(each, *first)))
        first = &each;
    }
    if (first == nullptr) return wake_yielded_paths() && take_next_path();
    path_ = *first;
    meeting_ = no_meeting();
    std::erase_if(paths, [&](const Path& each) {
      if (!each.can_run() || each.frame != path_.frame) return false;
      if (each.op > path_.op) meeting_ = std::min(meeting_, each.op);
      if (each.op == path_.op) path_.lanes |= each.lanes;
      return each.op == path_.op;
    });
    if (paths.empty()) warp_.has_yielded = false;
    have_run_ |= path_.lanes;
    return true;
  }

  [[nodiscard]] const Op* no_meeting() const { return code_.ops.data() + code_.ops.size(); }

  bool wake_yielded_paths() {
    bool has_any = false;
    for (Path& each : warp_.paths) {
      if (each.state != Path::State::yielded) continue;
      each.state = Path::State::ready;
      has_any = true;
    }
    return has_any;
  }

  void run_path() {
    Warp& warp = warp_;
    warp.enter(*path_.frame);
    const Mask lanes = warp.active = path_.lanes;
    const Op* const meeting = meeting_;
    const Op* op = path_.op;
    while (op < meeting) {
      const Mask taking = guarded_lanes(*op, warp, lanes);
      if (taking == 0) {
        ++op;
      } else if (op->flow == Flow::next) [[likely]] {
        op->run(*op, warp, taking);
        ++op;
      } else if (op->flow == Flow::branch && taking == lanes && op->target > op) {
        op = op->target;
      } else if (op->flow == Flow::branch && taking == lanes && warp.paths.empty()) {
        if (is_turn_over(*op)) return yield({op->target, path_.frame, lanes}, *op);
        op = op->target;
      } else {
        if (taking != lanes) warp.paths.push_back({op + 1, path_.frame, lanes & ~taking});
        return leave({op, path_.frame, taking});
      }
    }
    warp.paths.push_back({op, path_.frame, lanes});
  }

  /// Carries out an op that may change which path is the first.
  void leave(Path path) {
    switch (path.op->flow) {
      case Flow::branch:
        return branch(*path.op, path.op->target, path.lanes);
      case Flow::indexed_branch:
        return branch_by_index(path);
      case Flow::call:
        return call(path);
      case Flow::return_to_caller:
        return return_from_function(warp_, path);
      case Flow::exit:
        return exit(path);
      case Flow::barrier:
        return arrive_at_barrier(warp_, path);
      default:
        return meet(path);
    }
  }

  void call(const Path& path) {
    call_function(warp_, path);
    if (!is_turn_over(*path.op)) return;
    const Path entered = warp_.paths.back();
    warp_.paths.pop_back();
    yield(entered, *path.op);
  }

  void branch(const Op& op, const Op* target, Mask lanes) {
    const Path path{target, path_.frame, lanes};
    if (target <= &op && is_turn_over(op)) return yield(path, op);
    warp_.paths.push_back(path);
  }

  void branch_by_index(const Path& path) {
    const Op& op = *path.op;
    for_each_value(warp_, op[0], path.lanes, [&](std::uint64_t index, Mask lanes) {
      if (index >= op.details->targets.size()) {
        throw_fault(KernelFault::Kind::other, "Branch beyond its table of targets", op, warp_,
                    first_lane(lanes));
      }
      branch(op, &code_.ops[op.details->targets[index]], lanes);
    });
  }

  void meet(Path path) {
    const bool has_run = run_collective_alone(warp_, path);
    if (has_run) {
      path.resume();
    } else {
      path.state = path.op->flow == Flow::collective ? Path::State::at_collective
                                                     : Path::State::at_whole_warp_op;
    }
    warp_.paths.push_back(path);
    if (!has_run) resume_collectives(warp_);
  }

  void exit(const Path& path) {
    if (Monitor* monitor = warp_.block->launch.monitor) monitor->exit(warp_, path.lanes);
    for (Frame* frame = path.frame; frame != nullptr; frame = frame->caller)
      frame->lanes &= ~path.lanes;
    warp_.living &= ~path.lanes;
    resume_collectives(warp_);
    recount_barriers(warp_);
  }

  /// Charges a backward branch with the length of its loop, and a call with that of a short callee.
  bool is_turn_over(const Op& op) {
    constexpr std::ptrdiff_t ops_of_call = 64;
    const std::ptrdiff_t ops = op.flow == Flow::branch ? &op - op.target + 1 : ops_of_call;
    warp_.turns_left -=
        op.closes_polling_loop ? ops_of_turn / looks_of_turn : static_cast<std::int32_t>(ops);
    return warp_.turns_left <= 0;
  }

  /// The first yield since the warp was whole is only to other warps. A short wait, such as a
  /// contended compare-and-swap, then leaves the warp's lanes together, as a card does. After that,
  /// every lane that has run in this turn yields, or two could keep waking each other.
  void yield(const Path& path, const Op& op) {
    warp_.paths.push_back(path);
    if (std::exchange(warp_.has_yielded, true) && !code_.warps_move_in_step()) {
      for (Path& each : warp_.paths) {
        if (each.can_run() && (each.lanes & have_run_) != 0) each.state = Path::State::yielded;
      }
    }
    warp_.turns_left = ops_of_turn;
    turn_ = op.closes_polling_loop ? Turn::polling : Turn::looping;
  }

  Warp& warp_;
  const KernelCode& code_;
  Path path_;
  const Op* meeting_ = nullptr;  ///< The running path stops here, where another may join it.
  Mask have_run_ = 0;
  Turn turn_ = Turn::idle;
};

}  // namespace

Turn run_warp(Warp& warp) { return WarpScheduler(warp).run(); }

}  // namespace twinkern::emulator
