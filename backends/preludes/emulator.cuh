// Lets the host's C++ compiler take a CUDA kernel: keywords, built-in variables, entry points.
#pragma once

#include <assert.h>
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <utility>

#include "backends/emulator/abi.hpp"

#ifdef TK_RUNTIME_HEADERS
#include <cuda_runtime.h>
#undef __shared__
#endif

// __shared__ is left as it is, and rewritten after preprocessing.
#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#ifdef __clang__
#define TK_UNINSTRUMENTED __attribute__((disable_sanitizer_instrumentation))
#else
#define TK_UNINSTRUMENTED __attribute__((no_sanitize_thread))
#endif

#ifndef TK_RUNTIME_HEADERS
#include "backends/preludes/vector_types.cuh"
using dim3 = uint3;
#endif

// Not macros, since host code gives its own variables these names.
static thread_local uint3 threadIdx, blockIdx, blockDim, gridDim;

namespace tk {
using namespace twinkern::emulator;

static thread_local Thread* self;
alignas(128) static thread_local char dynamic_shared[max_dynamic_shared_bytes];

inline void become(Thread* thread) {
  self = thread;
  threadIdx = {thread->thread.x, thread->thread.y, thread->thread.z};
}

template <class T>
struct Same {
  using Type = T;
};

template <class To, class From>
To bits_as(const From& from) {
  To to{};
  memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

template <class T>
T argument(const void* address) {
  T value;
  memcpy(&value, address, sizeof(T));
  return value;
}

template <auto kernel>
struct Entry;

template <class... Parameters, void (*kernel)(Parameters...)>
struct Entry<kernel> {
  template <size_t... i>
  static void call(void** arguments, std::index_sequence<i...>) {
    kernel(argument<Parameters>(arguments[i])...);
  }
  static void run(Thread& thread, void** arguments) {
    become(&thread);
    blockIdx = {thread.block.x, thread.block.y, thread.block.z};
    blockDim = {thread.block_dim.x, thread.block_dim.y, thread.block_dim.z};
    gridDim = {thread.grid_dim.x, thread.grid_dim.y, thread.grid_dim.z};
    call(arguments, std::index_sequence_for<Parameters...>());
  }
  static constexpr unsigned parameter_bytes[] = {sizeof(Parameters)..., 0};
};

}  // namespace tk

#define TK_VISIBLE extern "C" __attribute__((visibility("default")))
#define TK_EXPORT(symbol, ...)                                         \
  TK_VISIBLE const tk::KernelEntry symbol{tk::Entry<__VA_ARGS__>::run, \
                                          tk::Entry<__VA_ARGS__>::parameter_bytes};
#define TK_EXPORT_VARIABLE(symbol, name) \
  TK_VISIBLE const tk::VariableEntry symbol{(void*)&name, sizeof(name)};

constexpr int warpSize = tk::warp_lanes;

#include "backends/preludes/emulator_intrinsics.cuh"
#include "backends/preludes/emulator_math.cuh"
#ifdef TK_LOCKSTEP
#include "backends/preludes/lockstep.cuh"
#endif

#ifdef TK_AS_DEVICE
#define __CUDA_ARCH__ 750
#endif
struct tk_end_of_prelude;
