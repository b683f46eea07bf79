// This family is the barriers of a block and of a warp, and the fences.
#include "emulator/instructions/families.hpp"
#include "emulator/run/monitor.hpp"

namespace twinkern::emulator {
namespace {

void decode_warp_barrier(Instruction& in) {
  in.take_one({"sync"});
  in.emit_collective({[](Exchange&) {}, in.source(0, Type::b32), true});
}

BarrierOp::Kind take_barrier_kind(Instruction& in) {
  const std::string_view action = in.take_one({"sync", "arrive", "red"});
  if (action != "red") return action == "sync" ? BarrierOp::Kind::sync : BarrierOp::Kind::arrive;
  const std::string_view reduction = in.take_one({"popc", "and", "or"});
  if (reduction == "popc") return BarrierOp::Kind::count;
  return reduction == "and" ? BarrierOp::Kind::all : BarrierOp::Kind::any;
}

void decode_block_barrier(Instruction& in) {
  in.take("cta");
  const BarrierOp barrier{take_barrier_kind(in), in.take("aligned") || in.root() == "bar"};
  const bool reduces = barrier.kind > BarrierOp::Kind::arrive;
  const std::size_t number = reduces ? 1 : 0;
  in.source(number, Type::u32);
  const bool has_count = in.operand_count() > (reduces ? 3 : 1);
  has_count ? in.source(number + 1, Type::u32) : in.constant(0, Type::u32);
  if (reduces) {
    in.destination(0,
                   in.take_type({barrier.kind == BarrierOp::Kind::count ? Type::u32 : Type::pred}));
    in.source(has_count ? 3 : 2, Type::pred);
  }
  in.emit(Flow::barrier, nullptr, std::make_shared<BarrierOp>(barrier));
}

/// A cluster is one block here. Every thread that arrives must also wait, so the wait does both.
void decode_cluster_barrier(Instruction& in) {
  in.take_any({"release", "relaxed", "acquire"});
  const BarrierOp barrier{BarrierOp::Kind::sync, in.take("aligned")};
  if (in.take_one({"arrive", "wait"}) == "arrive") return;
  in.constant(0, Type::u32);
  in.constant(0, Type::u32);
  in.emit(Flow::barrier, nullptr, std::make_shared<BarrierOp>(barrier));
}

void decode_fence(Instruction& in) {
  in.take_any({"sc", "acq_rel", "acquire", "release"});
  in.take_one({"cta", "cluster", "gl", "gpu", "sys"});
  in.emit([](const Op& op, const Warp& warp, Mask lanes) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    if (Monitor* monitor = warp.block->launch.monitor) monitor->fence(op, warp, lanes);
  });
}

}  // namespace

bool decode_barrier(Instruction& in) {
  const std::string_view root = in.root();
  if (root == "bar" && in.take("warp")) {
    decode_warp_barrier(in);
  } else if (root == "barrier" && in.take("cluster")) {
    decode_cluster_barrier(in);
  } else if (root == "bar" || root == "barrier") {
    decode_block_barrier(in);
  } else if (root == "fence" || root == "membar") {
    decode_fence(in);
  } else if (root == "griddepcontrol") {
    // Launches never overlap here, so there is no earlier one to wait for.
    in.take_one({"wait", "launch_dependents"});
  } else {
    return false;
  }
  return true;
}

}  // namespace twinkern::emulator
