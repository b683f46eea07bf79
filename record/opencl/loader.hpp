#pragma once

// The library defines OpenCL's own functions, old and new, and the program must see them.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <atomic>
#include <span>
#include <string>
#include <vector>

namespace twinkern::record::opencl {

using Dlsym = void* (*)(void*, const char*) noexcept;
/// Gives the dlsym that the program would call without this library.
Dlsym next_dlsym() noexcept;

struct Lookup {
  void* hook;
  void* handle;  ///< Where there is no hook, the program gets what dlsym finds with this handle.
};
/// Gives this library's function where that calls the very one for which the program has asked.
Lookup look_up_for_program(void* handle, const char* name) noexcept;

/// Gives the function that the program would call without this library, and keeps it in `cache`.
/// It never loads a library. Where there is none, the process ends as the linker would end it.
void* next_function(const char* name, std::atomic<void*>& cache);

template <auto function>
inline std::atomic<void*> cached_function;

#define TK_NEXT(function) \
  reinterpret_cast<decltype(&(function))>(next_function(#function, cached_function<&(function)>))

/// Calls one of the clGet...Info functions for a value of fixed size. A failure gives zeros.
template <class T>
T query(auto function, auto... subject) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
  return function(subject..., sizeof(T), static_cast<void*>(&value), nullptr) == CL_SUCCESS ? value
                                                                                            : T{};
}

std::string query_text(auto function, auto... subject) {
  std::size_t size = 0;
  if (function(subject..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  if (function(subject..., size, text.data(), nullptr) != CL_SUCCESS) return {};
  text.erase(text.find_last_not_of('\0') + 1);
  return text;
}

inline std::vector<cl_device_id> devices_of(cl_context context) {
  const auto info = TK_NEXT(clGetContextInfo);
  std::vector<cl_device_id> devices(query<cl_uint>(info, context, CL_CONTEXT_NUM_DEVICES));
  if (info(context, CL_CONTEXT_DEVICES, std::span(devices).size_bytes(),
           static_cast<void*>(devices.data()), nullptr) != CL_SUCCESS)
    devices.clear();
  return devices;
}

}  // namespace twinkern::record::opencl
