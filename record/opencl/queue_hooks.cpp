#include <algorithm>

#include <mutex>
#include <utility>

#include "record/opencl/callbacks.hpp"
#include "record/opencl/program_state.hpp"

using namespace twinkern::record::opencl;

namespace {

using QueueProperties = std::vector<cl_queue_properties>;

/// Every queue gets profiling, for the launches' times. The program must not notice, so this keeps
/// the properties that it asked for. Callbacks often ask for times, hence the separate lock.
class AddedProfiling {
 public:
  static AddedProfiling& all() {
    static auto* instance = new AddedProfiling();
    return *instance;
  }

  void set(cl_command_queue queue, std::optional<QueueProperties> asked) {
    const std::lock_guard lock(mutex_);
    asked_[queue] = std::move(asked);
  }

  /// Gives nothing for a queue that is as the program asked.
  std::optional<QueueProperties> asked_for(cl_command_queue queue) {
    const std::lock_guard lock(mutex_);
    const auto found = asked_.find(queue);
    return found == asked_.end() ? std::nullopt : found->second;
  }

 private:
  std::mutex mutex_;
  std::map<cl_command_queue, std::optional<QueueProperties>> asked_;
};

cl_command_queue note_queue(cl_command_queue queue, std::optional<QueueProperties> asked) {
  if (queue != nullptr) AddedProfiling::all().set(queue, std::move(asked));
  return after_making(queue,
                      [](ProgramState& state, cl_command_queue made) { state.queues.add(made); });
}

void note_wait_list(const WaitList& list) {
  if (list.count > 0) with_state([&](ProgramState& state) { state.queues.before_command(list); });
}

struct EventCallback {
  void(CL_CALLBACK* function)(cl_event, cl_int, void*);
  void* data;
};

void CL_CALLBACK call_back(cl_event event, cl_int status, void* data) {
  const std::unique_ptr<EventCallback> callback(static_cast<EventCallback*>(data));
  const bool was_inside = std::exchange(Callbacks::is_inside, true);
  ++Callbacks::running;
  callback->function(event, status, callback->data);
  --Callbacks::running;
  Callbacks::is_inside = was_inside;
}

}  // namespace

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* errcode_ret) {
  const auto create = TK_NEXT(clCreateCommandQueue);
  if ((properties & CL_QUEUE_PROFILING_ENABLE) == 0) {
    if (cl_command_queue queue =
            create(context, device, properties | CL_QUEUE_PROFILING_ENABLE, errcode_ret))
      return note_queue(queue, QueueProperties());
  }
  return note_queue(create(context, device, properties, errcode_ret), std::nullopt);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties,
                                                    cl_int* errcode_ret) {
  QueueProperties asked;
  QueueProperties profiling{CL_QUEUE_PROPERTIES, 0};
  for (const cl_queue_properties* pair = properties; pair != nullptr && pair[0] != 0; pair += 2) {
    asked.insert(asked.end(), pair, pair + 2);
    if (pair[0] == CL_QUEUE_PROPERTIES) {
      profiling[1] = pair[1];
    } else {
      profiling.insert(profiling.end(), pair, pair + 2);
    }
  }
  if (properties != nullptr) asked.push_back(0);
  profiling.push_back(0);
  const auto create = TK_NEXT(clCreateCommandQueueWithProperties);
  if ((profiling[1] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) == 0) {
    profiling[1] |= CL_QUEUE_PROFILING_ENABLE;
    if (cl_command_queue queue = create(context, device, profiling.data(), errcode_ret))
      return note_queue(queue, asked);
  }
  return note_queue(create(context, device, properties, errcode_ret), std::nullopt);
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             size_t param_value_size, void* param_value,
                             size_t* param_value_size_ret) {
  const auto info = TK_NEXT(clGetCommandQueueInfo);
  const auto asked = AddedProfiling::all().asked_for(command_queue);
  if (std::size_t own = 0; asked && param_name == CL_QUEUE_PROPERTIES_ARRAY &&
                           info(command_queue, param_name, 0, nullptr, &own) == CL_SUCCESS) {
    const std::size_t bytes = std::span(*asked).size_bytes();
    if (param_value != nullptr && param_value_size < bytes) return CL_INVALID_VALUE;
    if (param_value != nullptr)
      std::ranges::copy(*asked, static_cast<cl_queue_properties*>(param_value));
    if (param_value_size_ret != nullptr) *param_value_size_ret = bytes;
    return CL_SUCCESS;
  }
  const cl_int status =
      info(command_queue, param_name, param_value_size, param_value, param_value_size_ret);
  if (asked && status == CL_SUCCESS && param_name == CL_QUEUE_PROPERTIES && param_value != nullptr)
    *static_cast<cl_bitfield*>(param_value) &= ~cl_bitfield{CL_QUEUE_PROFILING_ENABLE};
  return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size, void* param_value,
                               size_t* param_value_size_ret) {
  if (AddedProfiling::all().asked_for(
          query<cl_command_queue>(TK_NEXT(clGetEventInfo), event, CL_EVENT_COMMAND_QUEUE)))
    return CL_PROFILING_INFO_NOT_AVAILABLE;
  return TK_NEXT(clGetEventProfilingInfo)(event, param_name, param_value_size, param_value,
                                          param_value_size_ret);
}

cl_int clRetainCommandQueue(cl_command_queue command_queue) {
  return after_success(TK_NEXT(clRetainCommandQueue)(command_queue),
                       [&](ProgramState& state) { state.queues.retain(command_queue); });
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue) {
  with_state([&](ProgramState& state) { state.queues.before_release(command_queue); });
  return TK_NEXT(clReleaseCommandQueue)(command_queue);
}

cl_int clFinish(cl_command_queue command_queue) {
  return after_success(TK_NEXT(clFinish)(command_queue),
                       [](ProgramState& state) { state.queues.collect_times(); });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                   const cl_event* event_wait_list, cl_event* event) {
  note_wait_list({num_events_in_wait_list, event_wait_list});
  return TK_NEXT(clEnqueueMarkerWithWaitList)(command_queue, num_events_in_wait_list,
                                              event_wait_list, event);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                    const cl_event* event_wait_list, cl_event* event) {
  note_wait_list({num_events_in_wait_list, event_wait_list});
  return TK_NEXT(clEnqueueBarrierWithWaitList)(command_queue, num_events_in_wait_list,
                                               event_wait_list, event);
}

cl_int clEnqueueWaitForEvents(cl_command_queue command_queue, cl_uint num_events,
                              const cl_event* event_list) {
  note_wait_list({num_events, event_list});
  return TK_NEXT(clEnqueueWaitForEvents)(command_queue, num_events, event_list);
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          void(CL_CALLBACK* pfn_notify)(cl_event, cl_int, void*), void* user_data) {
  const auto set = TK_NEXT(clSetEventCallback);
  if (pfn_notify == nullptr) return set(event, command_exec_callback_type, nullptr, user_data);
  Callbacks::are_used = true;
  auto* callback = new EventCallback{pfn_notify, user_data};
  const cl_int status = set(event, command_exec_callback_type, call_back, callback);
  if (status != CL_SUCCESS) delete callback;
  return status;
}
