// What clang needs to turn a CUDA kernel into PTX with no toolkit.
#pragma once

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

using size_t = __SIZE_TYPE__;

#include <__clang_cuda_builtin_vars.h>

#include "backends/preludes/vector_types.cuh"

#define TK_REAL_FUNCTIONS(T, suffix)                                                  \
  __device__ inline T sqrt##suffix(T x) { return __builtin_sqrt##suffix(x); }         \
  __device__ inline T fabs##suffix(T x) { return __builtin_fabs##suffix(x); }         \
  __device__ inline T fmin##suffix(T x, T y) { return __builtin_fmin##suffix(x, y); } \
  __device__ inline T fmax##suffix(T x, T y) { return __builtin_fmax##suffix(x, y); } \
  __device__ inline T fma##suffix(T x, T y, T z) { return __builtin_fma##suffix(x, y, z); }
TK_REAL_FUNCTIONS(float, f)
TK_REAL_FUNCTIONS(double, )
#undef TK_REAL_FUNCTIONS

// Without these, a float would be widened, and the listing would show f64 arithmetic.
__device__ inline float sqrt(float x) { return sqrtf(x); }
__device__ inline float fabs(float x) { return fabsf(x); }
__device__ inline float fmin(float x, float y) { return fminf(x, y); }
__device__ inline float fmax(float x, float y) { return fmaxf(x, y); }
__device__ inline float fma(float x, float y, float z) { return fmaf(x, y, z); }

template <class T>
__device__ inline T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
__device__ inline T max(T a, T b) {
  return a < b ? b : a;
}

__device__ inline unsigned atomicAdd(unsigned* address, unsigned value) {
  return __nvvm_atom_add_gen_i((int*)address, value);
}
