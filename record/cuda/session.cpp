#include "record/cuda/session.hpp"

#include <utility>

#include "record/format/elf_sections.hpp"

namespace twinkern::record::cuda {
namespace {

/// This thread is copying to the allocation, and began when so many chunks had been read.
thread_local std::pair<Id, std::uint64_t> running_copy;

/// Gives the arguments where `extra` holds them packed together, and else null.
const char* packed_arguments(void** extra) {
  for (; extra != nullptr && *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER) return static_cast<const char*>(extra[1]);
  }
  return nullptr;
}

}  // namespace

Argument Session::argument_at(const char* address, std::size_t bytes) {
  Argument argument{ArgumentKind::value, {address, bytes}};
  for (std::size_t at = 0; at + sizeof(CUdeviceptr) <= bytes; at += sizeof(CUdeviceptr)) {
    const Place place = memory.place_of(struct_at<CUdeviceptr>(argument.bytes, at));
    if (place.allocation != 0) argument.pointers.push_back({at, place});
  }
  textures.recognise(argument);
  return argument;
}

void Session::before_transfer(Transfer transfer) {
  // A copy that is captured into a graph does not run now.
  if (memory.captures > 0) transfer.is_plain = false;
  recorder.before_transfer(transfer);
  running_copy = {transfer.to.allocation, reads_};
}

void Session::after_call() {
  const auto [written, reads] = std::exchange(running_copy, {});
  // Another thread's launch may have stored the content before this copy was in its stream.
  if (written != 0 && reads != reads_) recorder.before_unseen_change(written);
}

Id Session::before_launch(const LaunchCall& call) {
  const KernelFacts& facts = modules.facts_of(call.function);
  Launch launch{.kernel = facts.id,
                .dimensions = 1,
                .block = call.block,
                .shared_bytes = call.shared_bytes,
                .obstacle = facts.obstacle.empty() ? call.obstacle : facts.obstacle};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    launch.threads.at(axis) = call.grid.at(axis) * call.block.at(axis);
    if (launch.threads.at(axis) > 1) launch.dimensions = axis + 1;
  }
  const char* const packed = packed_arguments(call.extra);
  launch.arguments.reserve(facts.parameters.size());
  for (std::size_t i = 0; i < facts.parameters.size(); ++i) {
    const auto [offset, bytes] = facts.parameters[i];
    const char* address = packed == nullptr ? nullptr : packed + offset;
    if (call.arguments != nullptr) address = static_cast<const char*>(call.arguments[i]);
    if (address != nullptr) launch.arguments.push_back(argument_at(address, bytes));
  }
  launch.arguments.insert(launch.arguments.end(), facts.variables.begin(), facts.variables.end());
  for (const auto& [name, reference] : facts.references) {
    if (const auto texture = textures.of_reference(reference, name))
      launch.arguments.push_back(*texture);
  }
  if (CUstreamCaptureStatus status{}; memory.captures > 0 &&
                                      driver().is_capturing(call.stream, &status) == CUDA_SUCCESS &&
                                      status != CU_STREAM_CAPTURE_STATUS_NONE)
    launch.obstacle = "it was captured into a CUDA graph";
  // The recorder does not know all that such a kernel takes.
  if (!facts.obstacle.empty()) recorder.before_unknown_work();
  return recorder.before_launch(std::move(launch), reinterpret_cast<std::uintptr_t>(call.stream));
}

}  // namespace twinkern::record::cuda
