// This OpenCL driver only describes one GPU, with the 16 KiB of cache that AMD's driver reports.
// Every byte of its UUID is FAKE_OPENCL_UUID, and FAKE_INTEGRATED makes it share the host's memory.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

namespace {

cl_icd_dispatch calls{};
/// The loader finds a driver's functions through the first member of each of its objects.
const cl_icd_dispatch* the_platform = &calls;
const cl_icd_dispatch* the_device = &calls;

template <class T>
std::string bytes_of(const T& value) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle's own bytes are meant.
  return {reinterpret_cast<const char*>(&value), sizeof(T)};
}

std::string text_of(const char* text) { return {text, std::strlen(text) + 1}; }

char byte_in(const char* variable) {
  const char* text = std::getenv(variable);
  return static_cast<char>(text == nullptr ? 0 : std::strtol(text, nullptr, 10));
}

/// A query that is not in `facts` is answered with zeros.
cl_int answer(const std::map<cl_uint, std::string>& facts, cl_uint which, std::size_t room,
              void* out, std::size_t* size) {
  const std::string bytes = facts.contains(which) ? facts.at(which) : std::string(room, '\0');
  if (out != nullptr && room < bytes.size()) return CL_INVALID_VALUE;
  if (out != nullptr) bytes.copy(static_cast<char*>(out), bytes.size());
  if (size != nullptr) *size = bytes.size();
  return CL_SUCCESS;
}

cl_int platform_info(cl_platform_id /*platform*/, cl_uint which, std::size_t room, void* out,
                     std::size_t* size) {
  return answer({{CL_PLATFORM_NAME, text_of("AMD Accelerated Parallel Processing")},
                 {CL_PLATFORM_VERSION, text_of("OpenCL 1.2 fake")},
                 {CL_PLATFORM_EXTENSIONS, text_of("cl_khr_icd")},
                 {CL_PLATFORM_ICD_SUFFIX_KHR, text_of("FAKE")}},
                which, room, out, size);
}

cl_int device_info(cl_device_id /*device*/, cl_uint which, std::size_t room, void* out,
                   std::size_t* size) {
  return answer({{CL_DEVICE_NAME, text_of("gfx1100")},
                 {CL_DRIVER_VERSION, text_of("1")},
                 {CL_DEVICE_EXTENSIONS, text_of("cl_khr_device_uuid")},
                 {CL_DEVICE_PLATFORM, bytes_of(&the_platform)},
                 {CL_DEVICE_TYPE, bytes_of(cl_device_type{CL_DEVICE_TYPE_GPU})},
                 {CL_DEVICE_GLOBAL_MEM_SIZE, bytes_of(cl_ulong{24} << 30U)},
                 {CL_DEVICE_MAX_MEM_ALLOC_SIZE, bytes_of(cl_ulong{20} << 30U)},
                 {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, bytes_of(cl_ulong{16384})},
                 {CL_DEVICE_MAX_WORK_ITEM_SIZES, bytes_of(std::size_t{256})},
                 {CL_DEVICE_HOST_UNIFIED_MEMORY, bytes_of<cl_bool>(byte_in("FAKE_INTEGRATED"))},
                 {CL_DEVICE_UUID_KHR, std::string(16, byte_in("FAKE_OPENCL_UUID"))}},
                which, room, out, size);
}

cl_int device_ids(cl_platform_id /*platform*/, cl_device_type type, cl_uint /*room*/,
                  cl_device_id* out, cl_uint* count) {
  if ((type & CL_DEVICE_TYPE_GPU) == 0) return CL_DEVICE_NOT_FOUND;
  if (out != nullptr) *out = reinterpret_cast<cl_device_id>(&the_device);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int platform_ids(cl_uint /*room*/, cl_platform_id* out, cl_uint* count) {
  calls.clGetPlatformInfo = platform_info;
  calls.clGetDeviceIDs = device_ids;
  calls.clGetDeviceInfo = device_info;
  calls.clRetainDevice = calls.clReleaseDevice = [](cl_device_id) -> cl_int { return CL_SUCCESS; };
  if (out != nullptr) *out = reinterpret_cast<cl_platform_id>(&the_platform);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): headers differ in it.
extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
  if (std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
    return reinterpret_cast<void*>(platform_ids);
  return std::strcmp(name, "clGetPlatformInfo") == 0 ? reinterpret_cast<void*>(platform_info)
                                                     : nullptr;
}
