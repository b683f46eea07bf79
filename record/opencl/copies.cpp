#include "record/opencl/copies.hpp"

namespace twinkern::record::opencl {
namespace {

/// Gives nothing for a copy past an end, which OpenCL will refuse.
std::optional<Transfer> transfer_of(const Memories& memories, const Copy& copy) {
  Transfer transfer{
      .direction = copy.direction, .bytes = copy.bytes, .is_plain = copy.region == nullptr};
  std::uint64_t unit_bytes = 1;
  for (const auto& [end, place] : {std::pair(copy.from, &transfer.from), {copy.to, &transfer.to}}) {
    const View* view = memories.find(end.memory);
    if (view == nullptr) continue;
    if (end.offset > view->bytes || copy.bytes > view->bytes - end.offset) return std::nullopt;
    *place = {view->place.allocation, view->place.offset + end.offset};
    unit_bytes = std::max(unit_bytes, view->texel_bytes);
  }
  if (copy.region != nullptr)
    transfer.bytes = unit_bytes * copy.region[0] * copy.region[1] * copy.region[2];
  return transfer;
}

/// The transfer's own wait list is noted last, since what earlier launches have left can be read
/// while the transfer has yet to be enqueued.
void before_copy(ProgramState& state, const Transfer& transfer, const WaitList& waits) {
  if (transfer.direction == Direction::on_device &&
      state.memories.is_mapped_for_writing(transfer.from.allocation))
    state.recorder.before_unseen_change(transfer.from.allocation);
  state.recorder.before_transfer(transfer);
  state.queues.before_command(waits);
}

}  // namespace

cl_int run_copy(const Copy& copy, const WaitList& waits, const std::function<cl_int()>& enqueue) {
  std::optional<cl_int> status;
  Id written = 0;
  std::uint64_t reads = 0;
  with_state([&](ProgramState& state) {
    const std::optional<Transfer> transfer = transfer_of(state.memories, copy);
    if (!transfer) return;
    before_copy(state, *transfer, waits);
    written = transfer->to.allocation;
    reads = state.reader.reads();
    // A copy with the host may block until another thread has acted, so it runs without the lock.
    if (copy.direction == Direction::on_device || copy.direction == Direction::fill)
      status = enqueue();
    if (status == CL_SUCCESS) written = 0;
  });
  if (!status) status = enqueue();
  with_state([&](ProgramState& state) {
    // Another thread's launch may have stored the content before this copy was in its queue.
    if (written != 0 && (status != CL_SUCCESS || state.reader.reads() != reads))
      state.recorder.before_unseen_change(written);
    if (copy.direction == Direction::from_device) state.queues.collect_times();
  });
  return *status;
}

void* run_map(const Copy& copy, cl_map_flags flags, const WaitList& waits,
              const std::function<void*()>& enqueue) {
  std::optional<Transfer> transfer;
  with_state([&](ProgramState& state) {
    transfer = transfer_of(state.memories, copy);
    if (!transfer) return;
    if ((flags & CL_MAP_READ) != 0) return before_copy(state, *transfer, waits);
    // As with a release, this is the last moment at which the launches' outputs can be read.
    if (transfer->from.allocation != 0) state.recorder.before_release(transfer->from.allocation);
    state.queues.before_command(waits);
  });
  return after_making(enqueue(), [&](ProgramState& state, void* address) {
    if (!transfer) return;
    state.memories.add_mapping(
        copy.from.memory, address,
        {{Direction::to_device, transfer->bytes, {}, transfer->from, transfer->is_plain},
         flags != CL_MAP_READ});
  });
}

cl_int run_unmap(cl_mem memory, void* address, const WaitList& waits,
                 const std::function<cl_int()>& enqueue) {
  std::optional<cl_int> status;
  with_state([&](ProgramState& state) {
    const std::optional<Mapping> mapping = state.memories.take_mapping(memory, address);
    if (mapping && mapping->is_written) state.recorder.before_transfer(mapping->on_unmap);
    state.queues.before_command(waits);
    status = enqueue();
  });
  return status ? *status : enqueue();
}

}  // namespace twinkern::record::opencl
