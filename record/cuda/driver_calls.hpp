#pragma once

#include <cuda.h>
#include <dlfcn.h>

namespace twinkern::record::cuda {

/// Stands for a function that the driver is too old to have.
template <class... Arguments>
CUresult missing_call(Arguments... /*arguments*/) {
  return CUDA_ERROR_NOT_SUPPORTED;
}

template <class... Arguments>
auto find_call(CUresult (* /*tag*/)(Arguments...), const char* symbol) {
  void* const found = dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), symbol);
  return found == nullptr ? &missing_call<Arguments...>
                          : reinterpret_cast<CUresult (*)(Arguments...)>(found);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): `member` is declared
#define TK_CALL(member, symbol) decltype(&symbol) member = find_call(decltype (&symbol)(), #symbol)

/// These are the calls that the recorder itself makes, into the driver that the program has loaded.
struct DriverCalls {
  TK_CALL(push_context, cuCtxPushCurrent_v2);
  TK_CALL(pop_context, cuCtxPopCurrent_v2);
  TK_CALL(context_device, cuCtxGetDevice);
  TK_CALL(device_name, cuDeviceGetName);
  TK_CALL(device_attribute, cuDeviceGetAttribute);
  TK_CALL(synchronize, cuCtxSynchronize);
  TK_CALL(is_capturing, cuStreamIsCapturing);
  TK_CALL(copy, cuMemcpy);
  TK_CALL(copy_3d, cuMemcpy3D_v2);
  TK_CALL(pointer_attribute, cuPointerGetAttribute);
  TK_CALL(array_descriptor, cuArray3DGetDescriptor_v2);
  TK_CALL(kernel_function, cuKernelGetFunction);
  TK_CALL(load_function, cuFuncLoad);
  TK_CALL(function_module, cuFuncGetModule);
  TK_CALL(function_name, cuFuncGetName);
  TK_CALL(parameter_info, cuFuncGetParamInfo);
  TK_CALL(variable, cuModuleGetGlobal_v2);
  TK_CALL(reference, cuModuleGetTexRef);
  TK_CALL(reference_address, cuTexRefGetAddress_v2);
  TK_CALL(reference_array, cuTexRefGetArray);
  TK_CALL(reference_format, cuTexRefGetFormat);
  TK_CALL(reference_addressing, cuTexRefGetAddressMode);
  TK_CALL(reference_filter, cuTexRefGetFilterMode);
  TK_CALL(reference_flags, cuTexRefGetFlags);
};

#undef TK_CALL

inline const DriverCalls& driver() {
  static const DriverCalls calls;
  return calls;
}

/// The flag is set while this thread runs the recorder, whose own calls must not be recorded.
inline thread_local bool is_inside_recorder = false;

}  // namespace twinkern::record::cuda
