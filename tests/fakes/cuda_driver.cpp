// This library stands in for libcuda.so.1, as a card that the FAKE_* variables describe. It runs no
// code. A launch advances its clock by the nanoseconds that the module's text gives after "lasts".
// A kernel named k stores 1 through its first argument, so that it has an output.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

namespace {

constexpr int not_supported = 801;
constexpr double stamp_ns = 1400;
constexpr double cycle_ns = 0.7;

int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : static_cast<int>(std::strtol(text, nullptr, 10));
}

struct FakeModule {
  double lasts_ns = 0;
  std::map<std::string, const FakeModule*> functions{};
};
using FakeFunction = std::pair<const std::string, const FakeModule*>;

const int tick_ns = setting("FAKE_TICK_NS", 32);
double now_ns = 0;

std::uint64_t reading() { return static_cast<std::uint64_t>(now_ns / tick_ns) * tick_ns; }

template <class T>
T argument(void** arguments, int index) {
  return *static_cast<T*>(arguments[index]);
}

/// Imitates tk_gate, whose wait ends on a clock tick. With FAKE_LOCKED it then adds no cycles.
void hold(std::uint64_t hold_ns) {
  now_ns = std::ceil(static_cast<double>(reading() + hold_ns) / tick_ns) * tick_ns;
  if (setting("FAKE_LOCKED", 0) == 0) now_ns += cycle_ns * static_cast<double>(hold_ns % 16384);
}

int give_uuid(unsigned char* uuid, int byte) {
  std::memset(uuid, byte, 16);
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter): these are the driver's.
#pragma GCC visibility push(default)
extern "C" {

#define SUCCEEDS(name) \
  int name() { return 0; }
#define IS_REFUSED(name) \
  int name() { return not_supported; }
SUCCEEDS(cuInit)
SUCCEEDS(cuCtxDestroy_v2)
SUCCEEDS(cuCtxSetCurrent)
SUCCEEDS(cuCtxGetCurrent)
SUCCEEDS(cuCtxCreate_v2)
SUCCEEDS(cuStreamCreate)
SUCCEEDS(cuStreamDestroy_v2)
SUCCEEDS(cuStreamSynchronize)
SUCCEEDS(cuStreamQuery)
SUCCEEDS(cuStreamWaitEvent)
SUCCEEDS(cuFuncSetAttribute)
SUCCEEDS(cuOccupancyMaxActiveBlocksPerMultiprocessor)
IS_REFUSED(cuGetExportTable)  // NVRTC calls this to reach the driver's cache.
IS_REFUSED(cuGetErrorName)
IS_REFUSED(cuGetErrorString)
IS_REFUSED(cuModuleGetGlobal_v2)
IS_REFUSED(cuMemAllocHost_v2)
IS_REFUSED(cuMemFreeHost)
IS_REFUSED(cuTexObjectCreate)
IS_REFUSED(cuTexObjectDestroy)

int cuDriverGetVersion(int* version) {
  *version = setting("FAKE_DRIVER", 99000);
  return 0;
}
int cuDeviceGetCount(int* count) {
  *count = std::max(setting("FAKE_MIG_INSTANCES", 0), 1);
  return 0;
}
int cuDeviceGet(int* device, int index) {
  *device = index;
  return 0;
}
int cuDeviceGetName(char* name, int length, int) {
  std::strncpy(name, "Fake card", length);
  return 0;
}
int cuDeviceGetUuid(unsigned char* uuid, int) { return give_uuid(uuid, 1); }
int cuDeviceGetUuid_v2(unsigned char* uuid, int device) {
  return give_uuid(uuid, setting("FAKE_MIG_INSTANCES", 0) > 0 ? 2 + device : 1);
}
int cuDeviceTotalMem_v2(std::size_t* bytes, int) {
  *bytes = std::size_t{1} << 34U;
  return 0;
}
int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  // With less than 1 GiB to spare there is one placement, which keeps the tests short.
  *free = std::size_t{1} << 29U;
  return cuDeviceTotalMem_v2(total, 0);
}
int cuDeviceGetAttribute(int* value, int which, int) {
  // The keys are the CUdevice_attribute numbers of INTEGRATED, the L2 size and the architecture.
  const std::map<int, int> values{
      {18, setting("FAKE_INTEGRATED", 0)}, {38, 1 << 16}, {75, 8}, {76, 0}};
  *value = values.contains(which) ? values.at(which) : 1024;
  return 0;
}
int cuFuncGetAttribute(int* value, int which, void*) {
  *value = which == 0 ? 1024 : 0;  // CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
  return 0;
}

int cuMemAlloc_v2(void** address, std::size_t bytes) {
  *address = std::calloc(bytes, 1);
  return 0;
}
int cuMemFree_v2(void* address) {
  std::free(address);
  return 0;
}
int cuMemsetD8Async(void* to, unsigned char byte, std::size_t bytes, void*) {
  std::memset(to, byte, bytes);
  return 0;
}
#define COPIES(name)                                        \
  int name(void* to, const void* from, std::size_t bytes) { \
    std::memcpy(to, from, bytes);                           \
    return 0;                                               \
  }
COPIES(cuMemcpyHtoDAsync_v2)
COPIES(cuMemcpyDtoHAsync_v2)
COPIES(cuMemcpyDtoDAsync_v2)

int cuModuleLoadDataEx(FakeModule** module, const char* text) {
  const char* mark = std::strstr(text, "lasts ");
  *module = new FakeModule{mark == nullptr ? 20000 : std::strtod(mark + 6, nullptr)};
  return 0;
}
int cuModuleUnload(FakeModule* module) {
  delete module;
  return 0;
}
int cuModuleGetFunction(FakeFunction** function, FakeModule* module, const char* name) {
  *function = &*module->functions.emplace(name, module).first;
  return 0;
}
int cuLaunchKernel(FakeFunction* function, unsigned, unsigned, unsigned, unsigned, unsigned,
                   unsigned, unsigned, void*, void** arguments, void**) {
  const auto& [name, module] = *function;
  if (name == "tk_gate") {
    hold(argument<std::uint64_t>(arguments, 0));
  } else if (name == "tk_tick") {
    *argument<std::uint64_t*>(arguments, 0) = tick_ns;
  } else if (name == "tk_stamp") {
    argument<std::uint64_t*>(arguments, 0)[argument<int>(arguments, 1)] = reading();
    now_ns += stamp_ns;
  } else {
    if (name == "k") *argument<float*>(arguments, 0) = 1;
    now_ns += module->lasts_ns;
  }
  return 0;
}

int cuEventCreate(std::uint64_t** event) {
  *event = new std::uint64_t();
  return 0;
}
int cuEventDestroy_v2(const std::uint64_t* event) {
  delete event;
  return 0;
}
int cuEventRecord(std::uint64_t* event) {
  *event = reading();
  return 0;
}
int cuEventElapsedTime(float* ms, const std::uint64_t* start, const std::uint64_t* end) {
  *ms = static_cast<float>(*end - *start) * 1e-6F;
  // The host resumes at any moment within a tick. Golden-ratio steps spread those moments evenly.
  static double share = 0;
  share = std::fmod(share + 0.6180339887, 1);
  now_ns = static_cast<double>(reading()) + (1 + share) * tick_ns;
  return 0;
}

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming, readability-named-parameter)
