#pragma once

#include <cuda.h>

#include <memory>
#include <type_traits>

#include "backends/shared_library.hpp"

namespace twinkern::cuda {

// Symbols are named in full, so that a build against new headers runs on an older driver.
// NOLINTBEGIN(bugprone-macro-parentheses): `member` is declared
#define TK_DRIVER(member, function, symbol) \
  decltype(&(function)) member = library.get<decltype(function)>(symbol)
#define TK_OPTIONAL(member, function) \
  decltype(&(function)) member = library.find<decltype(function)>(#function)
// NOLINTEND(bugprone-macro-parentheses)

struct Driver {
  SharedLibrary library{find_driver_library("libcuda.so.1")};
  TK_DRIVER(init, cuInit, "cuInit");
  TK_DRIVER(version, cuDriverGetVersion, "cuDriverGetVersion");
  TK_DRIVER(error_name, cuGetErrorName, "cuGetErrorName");
  TK_DRIVER(error_text, cuGetErrorString, "cuGetErrorString");
  TK_DRIVER(device_count, cuDeviceGetCount, "cuDeviceGetCount");
  TK_DRIVER(device, cuDeviceGet, "cuDeviceGet");
  TK_DRIVER(device_name, cuDeviceGetName, "cuDeviceGetName");
  TK_DRIVER(device_uuid, cuDeviceGetUuid, "cuDeviceGetUuid");
  TK_DRIVER(device_memory, cuDeviceTotalMem, "cuDeviceTotalMem_v2");
  TK_DRIVER(device_attribute, cuDeviceGetAttribute, "cuDeviceGetAttribute");
  TK_DRIVER(destroy_context, cuCtxDestroy, "cuCtxDestroy_v2");
  TK_DRIVER(set_context, cuCtxSetCurrent, "cuCtxSetCurrent");
  TK_DRIVER(get_context, cuCtxGetCurrent, "cuCtxGetCurrent");
  TK_DRIVER(create_stream, cuStreamCreate, "cuStreamCreate");
  TK_DRIVER(destroy_stream, cuStreamDestroy, "cuStreamDestroy_v2");
  TK_DRIVER(synchronize, cuStreamSynchronize, "cuStreamSynchronize");
  TK_DRIVER(query, cuStreamQuery, "cuStreamQuery");
  TK_DRIVER(memory_info, cuMemGetInfo, "cuMemGetInfo_v2");
  TK_DRIVER(variable, cuModuleGetGlobal, "cuModuleGetGlobal_v2");
  TK_DRIVER(allocate, cuMemAlloc, "cuMemAlloc_v2");
  TK_DRIVER(free, cuMemFree, "cuMemFree_v2");
  TK_DRIVER(allocate_pinned, cuMemAllocHost, "cuMemAllocHost_v2");
  TK_DRIVER(free_pinned, cuMemFreeHost, "cuMemFreeHost");
  TK_DRIVER(create_texture, cuTexObjectCreate, "cuTexObjectCreate");
  TK_DRIVER(destroy_texture, cuTexObjectDestroy, "cuTexObjectDestroy");
  TK_DRIVER(fill, cuMemsetD8Async, "cuMemsetD8Async");
  TK_DRIVER(upload, cuMemcpyHtoDAsync, "cuMemcpyHtoDAsync_v2");
  TK_DRIVER(download, cuMemcpyDtoHAsync, "cuMemcpyDtoHAsync_v2");
  TK_DRIVER(copy, cuMemcpyDtoDAsync, "cuMemcpyDtoDAsync_v2");
  TK_DRIVER(load_module, cuModuleLoadDataEx, "cuModuleLoadDataEx");
  TK_DRIVER(unload_module, cuModuleUnload, "cuModuleUnload");
  TK_DRIVER(function, cuModuleGetFunction, "cuModuleGetFunction");
  TK_DRIVER(function_attribute, cuFuncGetAttribute, "cuFuncGetAttribute");
  TK_DRIVER(set_function_attribute, cuFuncSetAttribute, "cuFuncSetAttribute");
  TK_DRIVER(active_blocks, cuOccupancyMaxActiveBlocksPerMultiprocessor,
            "cuOccupancyMaxActiveBlocksPerMultiprocessor");
  TK_DRIVER(launch, cuLaunchKernel, "cuLaunchKernel");
  TK_DRIVER(create_event, cuEventCreate, "cuEventCreate");
  TK_DRIVER(destroy_event, cuEventDestroy, "cuEventDestroy_v2");
  TK_DRIVER(record_event, cuEventRecord, "cuEventRecord");
  TK_DRIVER(wait_event, cuStreamWaitEvent, "cuStreamWaitEvent");
  TK_DRIVER(elapsed_ms, cuEventElapsedTime, "cuEventElapsedTime");

  /// The type of cuCtxCreate_v2 is written out, since CUDA 13's header declares only a later form.
  using CreateContext = CUresult(CUcontext*, unsigned flags, CUdevice);
  CreateContext* create_context = library.get<CreateContext>("cuCtxCreate_v2");

  /// Under MIG, `instance_uuid` identifies the instance and `device_uuid` the whole card.
  /// `instance_uuid` is null before CUDA 11.4.
  using Uuid = CUresult(CUuuid*, CUdevice);
  Uuid* instance_uuid = library.find<Uuid>("cuDeviceGetUuid_v2");

  /// These manage physical memory apart from its addresses. A driver has all of them, or none.
  TK_OPTIONAL(create_memory, cuMemCreate);
  TK_OPTIONAL(release_memory, cuMemRelease);
  TK_OPTIONAL(page_size, cuMemGetAllocationGranularity);
  TK_OPTIONAL(export_memory, cuMemExportToShareableHandle);
  TK_OPTIONAL(reserve_addresses, cuMemAddressReserve);
  TK_OPTIONAL(free_addresses, cuMemAddressFree);
  TK_OPTIONAL(map, cuMemMap);
  TK_OPTIONAL(unmap, cuMemUnmap);
  TK_OPTIONAL(set_access, cuMemSetAccess);

  /// The profiler's switches are declared here, since their header is a package of its own.
  CUresult (*start_profiler)() = library.find<CUresult()>("cuProfilerStart");
  CUresult (*stop_profiler)() = library.find<CUresult()>("cuProfilerStop");

  /// `parameter_info` is null before CUDA 12.4.
  using ParameterInfo = CUresult(CUfunction, size_t index, size_t* offset, size_t* bytes);
  ParameterInfo* parameter_info = library.find<ParameterInfo>("cuFuncGetParamInfo");
};

#undef TK_DRIVER
#undef TK_OPTIONAL

/// Loads and initialises the driver on first use, or throws Unsupported with the cause.
const Driver& driver();

std::string describe(CUresult result);
/// Throws std::runtime_error, naming the action and the driver's error, unless `result` is success.
void check(CUresult result, const char* action);
int attribute(CUdevice device, CUdevice_attribute which);

/// Owns a handle of the driver's; its deleter is the driver's own function.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, CUresult (*)(Handle)>;

}  // namespace twinkern::cuda
