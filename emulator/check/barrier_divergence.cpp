#include "emulator/check/barrier_divergence.hpp"

namespace twinkern::emulator {
namespace {

constexpr std::string_view divergence_words = "Divergent barrier";

/// Gives the op's source line, and that of every call that led to it. A compiler may copy a
/// barrier, but the copies keep these lines. Gives nothing where one of them is not known.
std::vector<std::pair<std::string_view, std::uint32_t>> lines_leading_to(const Op& op,
                                                                         const Warp& warp) {
  const KernelCode& code = warp.block->launch.code;
  std::vector<std::pair<std::string_view, std::uint32_t>> lines;
  const Frame* frame = warp.frame;
  for (const Op* each = &op; each != nullptr; each = frame->call, frame = frame->caller) {
    if (each->details->source == no_source) return {};
    for (std::uint32_t index = each->details->source; index != no_source;
         index = code.source_lines[index].inlined_at) {
      lines.emplace_back(code.source_lines[index].file, code.source_lines[index].line);
    }
  }
  return lines;
}

}  // namespace

void BarrierDivergence::reset(const Block& block) {
  const std::size_t ops = block.launch.code.ops.size();
  recent_.resize(block.warps.size());
  for (RecentAccesses& recent : recent_) recent.lanes_by_op.resize(ops);
  precedes_a_barrier_.assign(ops, false);
  before_exits_.clear();
  first_arrival_.reset();
}

template <class Visit>
void BarrierDivergence::take_recent(const Warp& warp, Mask lanes, const Visit& visit) {
  RecentAccesses& recent = recent_[warp.index];
  std::erase_if(recent.ops, [&](std::uint32_t op) {
    Mask& accessed = recent.lanes_by_op[op];
    if ((accessed & lanes) != 0) visit(op, first_lane(accessed & lanes));
    accessed &= ~lanes;
    return accessed == 0;
  });
}

void BarrierDivergence::access(const Op& op, const Warp& warp, Mask lanes, FaultList& faults) {
  const std::uint32_t index = warp.block->launch.code.index_of(op_in_kernel(op, warp));
  RecentAccesses& recent = recent_[warp.index];
  if (recent.lanes_by_op[index] == 0) recent.ops.push_back(index);
  recent.lanes_by_op[index] |= lanes;
  const auto found = before_exits_.find(index);
  if (found == before_exits_.end()) return;
  const LastAccess last = found->second;
  if (!last.skipped_barrier) return;
  const Site barrier = *last.skipped_barrier;
  faults.report(FaultKind::barrier, divergence_words, barrier, barrier, [&](Fault& fault) {
    fault.thread = last.warp->thread_name(last.lane);
    fault.detail = "it goes around the barrier at which other threads of its block wait";
  });
  // One report serves for all that the thread did after the barrier.
  std::erase_if(before_exits_,
                [&](const auto& each) { return each.second.skipped_barrier == barrier; });
}

void BarrierDivergence::arrive(const Op& op, Site site, const Warp& warp, Mask lanes,
                               FaultList& faults) {
  take_recent(warp, lanes,
              [&](std::uint32_t index, unsigned /*lane*/) { precedes_a_barrier_[index] = true; });
  Arrival arrival{site, warp.block->launch.code.index_of(op_in_kernel(op, warp)),
                  lines_leading_to(op, warp), &warp, first_lane(lanes)};
  if (!first_arrival_) {
    first_arrival_ = std::move(arrival);
    return;
  }
  const Arrival& first = *first_arrival_;
  // PTX itself only asks that the lanes of one warp come to the same instruction.
  const bool is_elsewhere = first.lines.empty() || arrival.lines.empty()
                                ? first.warp == &warp && first.site != site
                                : first.lines != arrival.lines;
  if (!is_elsewhere) return;
  // A barrier in a function is the same line for both threads, so the calls show the fault.
  const bool are_calls_apart = first.op_in_kernel != arrival.op_in_kernel;
  faults.report(
      FaultKind::barrier, divergence_words, are_calls_apart ? first.op_in_kernel : first.site,
      are_calls_apart ? arrival.op_in_kernel : site, [&](Fault& fault) {
        fault.thread = warp.thread_name(arrival.lane);
        fault.detail = "it waits at another barrier than " + first.warp->thread_name(first.lane);
      });
}

void BarrierDivergence::release() {
  if (!first_arrival_) return;
  for (auto& [index, last] : before_exits_) {
    if (index > first_arrival_->op_in_kernel && !precedes_a_barrier_[index] &&
        !last.skipped_barrier)
      last.skipped_barrier = first_arrival_->site;
  }
  first_arrival_.reset();
}

void BarrierDivergence::exit(const Warp& warp, Mask lanes) {
  take_recent(warp, lanes, [&](std::uint32_t index, unsigned lane) {
    before_exits_.try_emplace(index, LastAccess{&warp, lane});
  });
}

}  // namespace twinkern::emulator
