#include "record/opencl/launches.hpp"

namespace twinkern::record::opencl {
namespace {

void set_shape(Launch& launch, const Range& range) {
  launch.dimensions = range.dimensions;
  if (range.block != nullptr) launch.block = {1, 1, 1};
  for (cl_uint i = 0; i < range.dimensions; ++i) {
    launch.threads.at(i) = range.threads[i];
    if (range.block != nullptr) launch.block.at(i) = range.block[i];
    if (range.threads[i] == 0) {
      launch.obstacle = "it has no work-items";
    } else if (range.offset != nullptr && range.offset[i] != 0) {
      launch.obstacle = "it has a global offset";
    } else if (launch.block.at(i) != 0 && range.threads[i] % launch.block.at(i) != 0) {
      launch.obstacle = "its work-groups differ in size";
    }
  }
}

std::optional<Launch> describe_launch(ProgramState& state, cl_command_queue queue, cl_kernel kernel,
                                      const Range& range) {
  cl_device_id device = state.queues.device_of(queue);
  if (device == nullptr || range.dimensions < 1 || range.dimensions > 3 || range.threads == nullptr)
    return std::nullopt;
  std::optional<Launch> launch = state.kernels.launch_of(kernel, device);
  if (!launch) return launch;
  set_shape(*launch, range);
  // The commands may then run in another order than that of the calls.
  if (state.queues.waits_for_user_event())
    launch->obstacle = "it, or a command before it, waits for a user event";
  for (const Argument& argument : launch->arguments) {
    for (const Pointer& pointer : argument.pointers) {
      if (state.memories.is_mapped_for_writing(pointer.place.allocation))
        state.recorder.before_unseen_change(pointer.place.allocation);
    }
  }
  return launch;
}

}  // namespace

cl_int run_launch(cl_command_queue queue, cl_kernel kernel, const Range& range,
                  const WaitList& waits, cl_event* event,
                  const std::function<cl_int(cl_event*)>& enqueue) {
  std::optional<cl_int> status;
  with_state([&](ProgramState& state) {
    state.queues.before_command(waits);
    std::optional<Launch> launch = describe_launch(state, queue, kernel, range);
    if (!launch) {
      state.recorder.before_unknown_work();
      status = enqueue(event);
      if (status == CL_SUCCESS && range.threads != nullptr)
        state.recorder.note(
            "A launch is missing, since an extension made its queue or its kernel.");
      return;
    }
    const Id number =
        state.recorder.before_launch(std::move(*launch), reinterpret_cast<std::uintptr_t>(queue));
    cl_event own = nullptr;
    status = enqueue(&own);
    if (status == CL_SUCCESS && own != nullptr) {
      if (event != nullptr) TK_NEXT(clRetainEvent)(*event = own);
      state.queues.time_launch(queue, number, own);
    }
    state.recorder.after_launch(status != CL_SUCCESS);
  });
  return status ? *status : enqueue(event);
}

}  // namespace twinkern::record::opencl
