#include "emulator/run/calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "emulator/limits.hpp"
#include "emulator/run/locate.hpp"
#include "emulator/run/monitor.hpp"

namespace twinkern::emulator {
namespace {

void grow_local_memory(Warp& warp, std::uint64_t bytes) {
  if (bytes <= warp.local_stride) return;
  // Watched writes point into the memory that is about to move.
  settle_watched_writes(*warp.block);
  const std::uint64_t stride = round_up(
      std::max(bytes, std::min(std::uint64_t{2} * warp.local_stride, max_local_bytes)), 16);
  AlignedBytes grown(stride * warp_size, unwritten_byte);
  for (std::size_t lane = 0; lane < warp_size; ++lane)
    std::copy_n(warp.local.data() + lane * warp.local_stride, warp.local_stride,
                &grown[lane * stride]);
  warp.local = std::move(grown);
  warp.local_stride = stride;
}

/// Lanes that make the same call share a frame, so that they can meet again within the callee.
Frame& frame_for(Warp& warp, const Path& path, const FunctionCode& callee) {
  Frame* unused = nullptr;
  std::uint64_t register_bytes = callee.register_bytes;
  for (const auto& frame : warp.frames) {
    if (frame->lanes == 0) {
      if (unused == nullptr) unused = frame.get();
    } else if (frame->call == path.op && frame->caller == path.frame &&
               frame->function == &callee) {
      return *frame;
    } else {
      register_bytes += frame->function->register_bytes;
    }
  }
  const Frame& caller = *path.frame;
  const std::uint64_t base =
      round_up(std::uint64_t{caller.local_base} + caller.function->local_bytes, frame_alignment);
  if (caller.depth == max_call_depth || base + callee.local_bytes > max_local_bytes ||
      register_bytes > max_register_bytes) {
    throw_fault(KernelFault::Kind::other,
                fmt::format("Stack overflow, {} calls deep", caller.depth + 1), *path.op, warp,
                first_lane(path.lanes));
  }
  grow_local_memory(warp, base + callee.local_bytes);
  Frame& frame = unused != nullptr ? *unused : *warp.frames.emplace_back(std::make_unique<Frame>());
  frame.function = &callee;
  frame.caller = path.frame;
  frame.call = path.op;
  frame.depth = caller.depth + 1;
  frame.local_base = base;
  frame.registers.resize(callee.register_bytes, unwritten_byte);
  return frame;
}

void call_at(Warp& warp, const Path& path, std::uint64_t address) {
  const KernelCode& code = warp.block->launch.code;
  const auto& call = path.op->state_as<CallOp>();
  const auto found = code.function_by_address.find(address);
  if (found == code.function_by_address.end() || !call.fits(code.functions[found->second])) {
    throw_fault(KernelFault::Kind::other,
                fmt::format("Call of {:#x}, which is no function of this type", address), *path.op,
                warp, first_lane(path.lanes));
  }
  const FunctionCode& callee = code.functions[found->second];
  Frame& frame = frame_for(warp, path, callee);
  for (std::size_t k = 0; k < call.arguments.size(); ++k) {
    for_each_lane(path.lanes, [&](unsigned lane) {
      std::copy_n(warp.local_of(lane, *path.frame) + call.arguments[k].offset,
                  std::min(call.arguments[k].bytes, callee.parameters[k].bytes),
                  warp.local_of(lane, frame) + callee.parameters[k].offset);
    });
  }
  frame.lanes |= path.lanes;
  warp.paths.push_back({&code.ops[callee.first_op], &frame, path.lanes});
}

}  // namespace

void enter_kernel(Warp& warp) {
  const KernelCode& code = warp.block->launch.code;
  if (warp.frames.empty()) {
    warp.frames.push_back(std::make_unique<Frame>(Frame{.function = &code.kernel()}));
    warp.frames[0]->registers.resize(code.kernel().register_bytes, unwritten_byte);
    grow_local_memory(warp, code.kernel().local_bytes);
  }
  for (const auto& frame : warp.frames) frame->lanes = 0;
  warp.frames[0]->lanes = warp.living;
  warp.paths.assign(1, {code.ops.data(), warp.frames[0].get(), warp.living});
}

void call_function(Warp& warp, const Path& path) {
  if (const auto address = path.op->state_as<CallOp>().function_address)
    return call_at(warp, path, *address);
  for_each_value(warp, (*path.op)[0], path.lanes, [&](std::uint64_t address, Mask lanes) {
    call_at(warp, {path.op, path.frame, lanes}, address);
  });
}

void return_from_function(Warp& warp, const Path& path) {
  Frame& frame = *path.frame;
  const auto& call = frame.call->state_as<CallOp>();
  for (std::size_t k = 0; k < call.results.size(); ++k) {
    const Extent& result = frame.function->results[k];
    for_each_lane(path.lanes, [&](unsigned lane) {
      std::copy_n(warp.local_of(lane, frame) + result.offset,
                  std::min(call.results[k].bytes, result.bytes),
                  warp.local_of(lane, *frame.caller) + call.results[k].offset);
    });
  }
  frame.lanes &= ~path.lanes;
  warp.paths.push_back({frame.call + 1, frame.caller, path.lanes});
}

}  // namespace twinkern::emulator
