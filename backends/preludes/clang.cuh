// What clang needs to turn a CUDA kernel into PTX with no toolkit. It has none of the functions
// that need NVIDIA's mathematical library, such as exp and sin.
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

// Without lines of their own, these functions have their callers', at which `check` shows faults.
#pragma push_macro("__device__")
#undef __device__
#define __device__ __attribute__((device, nodebug))

// The vector types have CUDA's alignments.
#define TK_VECTORS(name, T)                                                     \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  __device__ inline name##1 make_##name##1(T x) { return {x}; }                 \
  __device__ inline name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  __device__ inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  __device__ inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

TK_VECTORS(char, signed char)
TK_VECTORS(uchar, unsigned char)
TK_VECTORS(short, short)
TK_VECTORS(ushort, unsigned short)
TK_VECTORS(int, int)
TK_VECTORS(uint, unsigned)
TK_VECTORS(long, long)
TK_VECTORS(ulong, unsigned long)
TK_VECTORS(longlong, long long)
TK_VECTORS(ulonglong, unsigned long long)
TK_VECTORS(float, float)
TK_VECTORS(double, double)
#undef TK_VECTORS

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

__device__ inline float rsqrtf(float x) { return __nvvm_rsqrt_approx_f(x); }
__device__ inline float rsqrt(float x) { return rsqrtf(x); }
__device__ inline double rsqrt(double x) { return __nvvm_rsqrt_approx_d(x); }

#define TK_BIT_CAST(name, To, From) \
  __device__ inline To name(From x) { return __builtin_bit_cast(To, x); }
TK_BIT_CAST(__float_as_int, int, float)
TK_BIT_CAST(__float_as_uint, unsigned, float)
TK_BIT_CAST(__int_as_float, float, int)
TK_BIT_CAST(__uint_as_float, float, unsigned)
TK_BIT_CAST(__double_as_longlong, long long, double)
TK_BIT_CAST(__longlong_as_double, double, long long)
#undef TK_BIT_CAST

__device__ inline unsigned long __cvta_generic_to_shared(const void* address) {
  return (unsigned long)(const __attribute__((address_space(3))) void*)address;
}

__device__ inline int __popc(unsigned x) { return __builtin_popcount(x); }
__device__ inline int __ffs(int x) { return __builtin_ffs(x); }
__device__ inline void __threadfence() { __nvvm_membar_gl(); }
__device__ inline void __threadfence_block() { __nvvm_membar_cta(); }

#define TK_ATOMIC(name, T, builtin)                   \
  __device__ inline T name(T* address, T value) {     \
    return builtin(address, value, __ATOMIC_RELAXED); \
  }
#define TK_INTEGER_ATOMICS(T)                                                       \
  TK_ATOMIC(atomicAdd, T, __atomic_fetch_add)                                       \
  TK_ATOMIC(atomicSub, T, __atomic_fetch_sub)                                       \
  TK_ATOMIC(atomicMin, T, __atomic_fetch_min)                                       \
  TK_ATOMIC(atomicMax, T, __atomic_fetch_max)                                       \
  TK_ATOMIC(atomicAnd, T, __atomic_fetch_and)                                       \
  TK_ATOMIC(atomicOr, T, __atomic_fetch_or)                                         \
  TK_ATOMIC(atomicXor, T, __atomic_fetch_xor)                                       \
  TK_ATOMIC(atomicExch, T, __atomic_exchange_n)                                     \
  __device__ inline T atomicCAS(T* address, T expected, T value) {                  \
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, \
                                __ATOMIC_RELAXED);                                  \
    return expected;                                                                \
  }
TK_INTEGER_ATOMICS(int)
TK_INTEGER_ATOMICS(unsigned)
TK_INTEGER_ATOMICS(unsigned long long)
TK_ATOMIC(atomicAdd, float, __atomic_fetch_add)
TK_ATOMIC(atomicAdd, double, __atomic_fetch_add)
#undef TK_INTEGER_ATOMICS
#undef TK_ATOMIC

__device__ inline void __syncwarp(unsigned mask = ~0U) { __nvvm_bar_warp_sync(mask); }
__device__ inline unsigned __ballot_sync(unsigned mask, int is) {
  return __nvvm_vote_ballot_sync(mask, is);
}
__device__ inline int __any_sync(unsigned mask, int is) { return __nvvm_vote_any_sync(mask, is); }
__device__ inline int __all_sync(unsigned mask, int is) { return __nvvm_vote_all_sync(mask, is); }

// A value travels as 32-bit words. PTX takes the width and the last lane in one operand.
#define TK_SHUFFLE(name, builtin, last_lane)                                                 \
  template <class T>                                                                         \
  __device__ inline T name(unsigned mask, T value, int lane, int width = 32) {               \
    int words[(sizeof(T) + 3) / 4] = {};                                                     \
    __builtin_memcpy(words, &value, sizeof(T));                                              \
    for (int& word : words) word = builtin(mask, word, lane, (32 - width) << 8 | last_lane); \
    __builtin_memcpy(&value, words, sizeof(T));                                              \
    return value;                                                                            \
  }
TK_SHUFFLE(__shfl_sync, __nvvm_shfl_sync_idx_i32, 31)
TK_SHUFFLE(__shfl_up_sync, __nvvm_shfl_sync_up_i32, 0)
TK_SHUFFLE(__shfl_down_sync, __nvvm_shfl_sync_down_i32, 31)
TK_SHUFFLE(__shfl_xor_sync, __nvvm_shfl_sync_bfly_i32, 31)
#undef TK_SHUFFLE

__device__ inline int __syncthreads_count(int is) { return __nvvm_bar0_popc(is); }

#pragma pop_macro("__device__")
