// Lets the host's C++ compiler take a CUDA kernel: keywords, built-in variables, entry points.
#pragma once

#include <math.h>
#include <stdio.h>
#include <string.h>

#include <utility>

#include "backends/emulator/abi.hpp"

#define __global__
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
// A host thread runs one block at a time, so its own storage is that block's.
#define __shared__ thread_local

#include "backends/preludes/vector_types.cuh"

namespace tk {
using namespace twinkern::emulator;

static thread_local Thread* self;
alignas(128) static thread_local char dynamic_shared[max_dynamic_shared_bytes];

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
    self = &thread;
    call(arguments, std::index_sequence_for<Parameters...>());
  }
  static constexpr unsigned parameter_bytes[] = {sizeof(Parameters)..., 0};
};

inline uint3 as_uint3(const Index& index) { return {index.x, index.y, index.z}; }

}  // namespace tk

#define TK_EXPORT(name)                             \
  extern "C" __attribute__((visibility("default"))) \
  const tk::KernelEntry tk_kernel_##name{tk::Entry<name>::run, tk::Entry<name>::parameter_bytes};

#define threadIdx (tk::as_uint3(tk::self->thread))
#define blockIdx (tk::as_uint3(tk::self->block))
#define blockDim (tk::as_uint3(tk::self->block_dim))
#define gridDim (tk::as_uint3(tk::self->grid_dim))
constexpr int warpSize = tk::warp_lanes;

#include "backends/preludes/emulator_intrinsics.cuh"
