#include "record/opencl/queues.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "record/opencl/callbacks.hpp"

namespace twinkern::record::opencl {
namespace {

using namespace std::chrono_literals;

/// Asking a driver about an event takes time, so launches are asked about in batches.
constexpr std::size_t launches_in_batch = 64;
constexpr auto most_callback_delay = 50ms;
constexpr auto longest_callback = 1s;

/// A command that failed has ended too.
bool has_ended(cl_event event) {
  return query<cl_int>(TK_NEXT(clGetEventInfo), event, CL_EVENT_COMMAND_EXECUTION_STATUS) <=
         CL_COMPLETE;
}

bool release_if_ended(cl_event event) {
  if (!has_ended(event)) return false;
  TK_NEXT(clReleaseEvent)(event);
  return true;
}

enum class Polled : std::uint8_t { ended, callback_held_up, out_of_time };

/// OpenCL has no wait with a limit of time.
Polled poll_until(const auto& is_done) {
  const auto start = std::chrono::steady_clock::now();
  for (auto undisturbed = start, without_callback = start; !is_done();) {
    const auto now = std::chrono::steady_clock::now();
    if (Callbacks::held_up == 0) undisturbed = now;
    if (Callbacks::running == 0) without_callback = now;
    if (now - undisturbed > most_callback_delay || now - without_callback > longest_callback)
      return Polled::callback_held_up;
    if (now - start > std::chrono::seconds(most_wait_s)) return Polled::out_of_time;
    std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>((now - start) / 8, 5us, 1ms));
  }
  return Polled::ended;
}

}  // namespace

void Queues::add(cl_command_queue handle) {
  const auto info = TK_NEXT(clGetCommandQueueInfo);
  // Only kernels can put commands into a queue on the device.
  if ((query<cl_bitfield>(info, handle, CL_QUEUE_PROPERTIES) & CL_QUEUE_ON_DEVICE) != 0) return;
  queues_[handle] = {query<cl_context>(info, handle, CL_QUEUE_CONTEXT),
                     query<cl_device_id>(info, handle, CL_QUEUE_DEVICE)};
}

void Queues::retain(cl_command_queue handle) {
  if (const auto found = queues_.find(handle); found != queues_.end()) ++found->second.references;
}

void Queues::before_release(cl_command_queue handle) {
  const auto found = queues_.find(handle);
  if (found == queues_.end() || --found->second.references > 0) return;
  if (!is_closed_) {
    // The queue's commands go on after its release, and a later wait must include them.
    drop_ended_markers();
    add_marker(handle);
    std::ranges::copy(found->second.launches, std::back_inserter(of_released_queues_));
    collect(of_released_queues_);
  }
  queues_.erase(found);
}

cl_device_id Queues::device_of(cl_command_queue handle) const {
  const auto found = queues_.find(handle);
  return found == queues_.end() ? nullptr : found->second.device;
}

cl_command_queue Queues::any_of(cl_context context) const {
  cl_command_queue chosen = nullptr;
  for (const auto& [handle, queue] : queues_) {
    if (queue.context == context && (chosen == nullptr || handle == latest_)) chosen = handle;
  }
  return chosen;
}

void Queues::before_command(const WaitList& list) {
  if (list.events == nullptr) return;
  for (cl_event event : std::span(list.events, list.count)) {
    if (query<cl_command_type>(TK_NEXT(clGetEventInfo), event, CL_EVENT_COMMAND_TYPE) !=
        CL_COMMAND_USER)
      continue;
    if (waits_for_user_event() && user_events_.contains(event)) continue;
    TK_NEXT(clRetainEvent)(event);
    user_events_.insert(event);
  }
}

bool Queues::waits_for_user_event() {
  std::erase_if(user_events_, release_if_ended);
  return !user_events_.empty();
}

void Queues::time_launch(cl_command_queue handle, Id launch, cl_event event) {
  latest_ = handle;
  TimedLaunches& launches = queues_.at(handle).launches;
  launches.emplace_back(launch, event);
  if (launch % launches_in_batch == 0) collect_times();
}

bool Queues::collect(TimedLaunches& launches) {
  for (; !launches.empty() && has_ended(launches.front().second); launches.pop_front()) {
    const auto [launch, event] = launches.front();
    const auto info = TK_NEXT(clGetEventProfilingInfo);
    const auto start = query<cl_ulong>(info, event, CL_PROFILING_COMMAND_START);
    const auto end = query<cl_ulong>(info, event, CL_PROFILING_COMMAND_END);
    TK_NEXT(clReleaseEvent)(event);
    if (end > 0 && end >= start) recorder_.add_time(launch, end - start);
  }
  return launches.empty();
}

bool Queues::collect_times() {
  if (is_closed_) return false;
  bool have_all_ended = collect(of_released_queues_);
  for (auto& [handle, queue] : queues_) have_all_ended = collect(queue.launches) && have_all_ended;
  return have_all_ended;
}

void Queues::add_marker(cl_command_queue handle) {
  cl_event marker = nullptr;
  if (TK_NEXT(clEnqueueMarkerWithWaitList)(handle, 0, nullptr, &marker) != CL_SUCCESS) return;
  markers_.push_back(marker);
  TK_NEXT(clFlush)(handle);
}

void Queues::drop_ended_markers() { std::erase_if(markers_, release_if_ended); }

std::string Queues::wait() {
  if (is_closed_) return "the program was ending";
  if (Callbacks::is_inside) return "the program was in an event's callback";
  if (waits_for_user_event()) return "a command was waiting for a user event";
  const auto are_reached = [&] {
    drop_ended_markers();
    return markers_.empty();
  };
  if (!is_stalled_ || are_reached()) {
    for (const auto& [handle, queue] : queues_) add_marker(handle);
    const Polled polled = poll_until(are_reached);
    is_stalled_ = polled == Polled::out_of_time;
    if (polled == Polled::callback_held_up) return "an event's callback had not returned";
  }
  if (is_stalled_)
    return "the device's work did not end within " + std::to_string(most_wait_s) + " s";
  collect_times();
  return {};
}

bool Queues::finish(cl_command_queue handle, cl_event event) {
  TK_NEXT(clFlush)(handle);
  const bool is_done =
      (!Callbacks::are_used || poll_until([&] { return has_ended(event); }) == Polled::ended) &&
      TK_NEXT(clWaitForEvents)(1, &event) == CL_SUCCESS;
  TK_NEXT(clReleaseEvent)(event);
  return is_done;
}

}  // namespace twinkern::record::opencl
