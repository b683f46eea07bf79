// The driver loads this library where CUDA_INJECTION64_PATH names it. CUPTI then calls it around
// each of the program's calls that has a hook.
#include <pthread.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "record/cuda/hooks.hpp"

#include <cupti.h>

namespace twinkern::record::cuda {
namespace {

constexpr std::size_t activity_buffer_bytes = std::size_t{1} << 20U;

/// A process can have one CUPTI, so one that the program has loaded comes first.
void* open_cupti() {
  for (const char* name : {"libcupti.so.13", "libcupti.so.12"}) {
    if (void* loaded = dlopen(name, RTLD_NOW | RTLD_NOLOAD)) return loaded;
  }
  for (const std::string& path : lines_of_variable(cupti_variable)) {
    if (void* opened = dlopen(path.c_str(), RTLD_NOW)) return opened;
  }
  return nullptr;
}

#define TK_CUPTI(function) reinterpret_cast<decltype(&(function))>(dlsym(state->cupti, #function))

/// The state is never destroyed, since the program may call CUDA from its own destructors.
struct State {
  Session session;
  void* cupti = open_cupti();
  std::vector<Hook> hooks = std::vector<Hook>(CUPTI_DRIVER_TRACE_CBID_SIZE);
  /// A launch holds the lock from before its call until after it.
  std::mutex lock;
  std::atomic<bool> has_stopped = false;
  std::unordered_map<std::uint32_t, Id> launches_by_correlation;
  /// CUPTI's own thread delivers the times, and must never wait for a launch.
  std::mutex times_lock;
  std::vector<std::pair<std::uint32_t, std::uint64_t>> times;
};
State* state = nullptr;

thread_local bool is_in_launch = false;

/// Runs a part of the recorder, whose faults must never reach the program.
void guarded(const auto& work) {
  if (state->has_stopped) return;
  is_inside_recorder = true;
  try {
    work();
  } catch (const std::exception& error) {
    state->has_stopped = true;
    std::ignore = std::fprintf(stderr, "twinkern: the recording stops here: %s\n", error.what());
  }
  is_inside_recorder = false;
}

void write_times() {
  const std::lock_guard lock(state->times_lock);
  for (const auto& [correlation, nanoseconds] : std::exchange(state->times, {})) {
    if (const auto launch = state->launches_by_correlation.extract(correlation))
      state->session.recorder.add_time(launch.mapped(), nanoseconds);
  }
}

void follow_launch(const Hook& hook, const CUpti_CallbackData& call, bool has_succeeded) {
  if (call.callbackSite == CUPTI_API_EXIT) {
    if (!std::exchange(is_in_launch, false)) return;
    guarded([&] {
      state->session.recorder.after_launch(!has_succeeded);
      write_times();
    });
    return state->lock.unlock();
  }
  LaunchCall launch = hook.launch(call.functionParams);
  if (launch.stream == nullptr && std::string_view(call.functionName).ends_with("_ptsz"))
    launch.stream = CU_STREAM_PER_THREAD;
  if (launch.function == nullptr || is_in_launch) return;
  state->lock.lock();
  is_in_launch = true;
  guarded([&] {
    state->session.memory.enter(call.context);
    state->launches_by_correlation[call.correlationId] = state->session.before_launch(launch);
  });
}

void follow_call(const Hook& hook, const CUpti_CallbackData& call) {
  const bool is_before = call.callbackSite == CUPTI_API_ENTER;
  const bool has_succeeded =
      !is_before && *static_cast<const CUresult*>(call.functionReturnValue) == CUDA_SUCCESS;
  if (hook.launch != nullptr) return follow_launch(hook, call, has_succeeded);
  if (is_in_launch) return;
  const auto now = [] {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  };
  const std::uint64_t nanoseconds = now() - *call.correlationData;
  const std::lock_guard lock(state->lock);
  guarded([&] {
    state->session.memory.enter(call.context);
    if (is_before && hook.before != nullptr) hook.before(state->session, call.functionParams);
    if (is_before) return state->session.modules.begin_call();
    state->session.after_call();
    if ((has_succeeded || hook.follows_failure) && hook.after != nullptr)
      hook.after(state->session, call.functionParams, nanoseconds);
  });
  *call.correlationData = now();
}

void on_callback(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                 const void* data) {
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    const auto& module = *static_cast<const CUpti_ModuleResourceData*>(
        static_cast<const CUpti_ResourceData*>(data)->resourceDescriptor);
    state->session.modules.add_loaded_cubin({module.pCubin, module.cubinSize});
  } else if (!is_inside_recorder && (is_in_launch || !state->has_stopped)) {
    follow_call(state->hooks.at(id), *static_cast<const CUpti_CallbackData*>(data));
  }
}

void lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  *buffer = new std::uint8_t[*bytes = activity_buffer_bytes];
  *most_records = 0;
}

void take_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                 std::size_t /*bytes*/, std::size_t filled_bytes) {
  const auto next = TK_CUPTI(cuptiActivityGetNextRecord);
  const std::lock_guard lock(state->times_lock);
  for (CUpti_Activity* record = nullptr; next(buffer, filled_bytes, &record) == CUPTI_SUCCESS;) {
    // Later versions of the record only add to this one.
    const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(record);
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL && kernel.end > kernel.start)
      state->times.emplace_back(kernel.correlationId, kernel.end - kernel.start);
  }
  delete[] buffer;
}

void at_exit() {
  const std::unique_lock lock(state->lock, std::try_to_lock);
  if (!lock) return;
  guarded([] {
    state->session.recorder.store_outputs();
    TK_CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    write_times();
    state->session.recorder.flush();
  });
}

void enable_hooks(CUpti_SubscriberHandle subscriber) {
  Hooks hooks = code_hooks();
  hooks.merge(memory_hooks());
  hooks.merge(copy_hooks());
  const auto enable = TK_CUPTI(cuptiEnableCallback);
  for (std::uint32_t id = 1; id < state->hooks.size(); ++id) {
    const char* name = "";
    if (TK_CUPTI(cuptiGetCallbackName)(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS)
      continue;
    const auto hook = hooks.find(std::string(name, std::strcspn(name, "_")));
    if (hook == hooks.end()) continue;
    state->hooks[id] = hook->second;
    enable(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
  enable(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED);
}

void start() {
  state = new State();
  if (state->cupti == nullptr)
    return state->session.recorder.note(
        "CUDA's calls are not recorded, since libcupti was not found. Install the CUPTI of the "
        "driver's CUDA, and name its toolkit in CUDA_HOME.");
  CUpti_SubscriberHandle subscriber = nullptr;
  if (const CUptiResult result = TK_CUPTI(cuptiSubscribe)(&subscriber, on_callback, nullptr);
      result != CUPTI_SUCCESS) {
    const char* cause = "";
    TK_CUPTI(cuptiGetResultString)(result, &cause);
    return state->session.recorder.note(
        std::string("CUDA's calls are not recorded, since CUPTI answered ") + cause +
        ". It must suit the driver, and no profiler may be running.");
  }
  enable_hooks(subscriber);
  TK_CUPTI(cuptiActivityRegisterCallbacks)(lend_buffer, take_buffer);
  TK_CUPTI(cuptiActivityEnable)(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  std::ignore = std::atexit(at_exit);
  // A forked child cannot use its parent's CUDA, and must not write to its parent's stream.
  pthread_atfork(nullptr, nullptr, [] { state->has_stopped = true; });
}

}  // namespace
}  // namespace twinkern::record::cuda

// NOLINTNEXTLINE(readability-identifier-naming): the driver looks for this name
extern "C" __attribute__((visibility("default"))) int InitializeInjection() try {
  if (twinkern::record::Recorder::is_wanted()) twinkern::record::cuda::start();
  return 1;
} catch (const std::exception& error) {
  std::ignore = std::fprintf(stderr, "twinkern: CUDA's calls are not recorded: %s\n", error.what());
  return 1;
}
