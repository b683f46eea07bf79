// Copy, add and triad, after McCalpin's STREAM. Twin: kernels_cuda/stream.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

#if TK_OPERATION == 0
#define RESULT(b, c) (b)
#elif TK_OPERATION == 1
#define RESULT(b, c) ((b) + (c))
#else
#define RESULT(b, c) ((b) + factor * (c))
#endif

#if !TK_TUNED

__kernel void stream(__global real* a, __global const real* b, __global const real* c, real factor,
                     ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) a[i] = RESULT(b[i], c[i]);
}

#else

// 16 bytes, the widest load.
#if TK_LANES == 4
typedef float4 pack;
#else
typedef double2 pack;
#endif

static inline pack result_of(pack b, pack c, real factor) { return RESULT(b, c); }

// A thread takes TK_UNROLL packs, whose loads are all in flight together.
__kernel void stream(__global real* restrict a, __global const real* restrict b,
                     __global const real* restrict c, real factor, ulong n) {
  const size_t run = TK_BLOCK * TK_UNROLL;
  const size_t first = (uint)get_group_id(0) * run;
  if ((first + run) * TK_LANES > n) {
    for (size_t i = first * TK_LANES + get_local_id(0); i < n; i += TK_BLOCK)
      a[i] = RESULT(b[i], c[i]);
    return;
  }
  const size_t i = first + get_local_id(0);
  pack results[TK_UNROLL];
#pragma unroll
  for (int k = 0; k < TK_UNROLL; ++k) {
    results[k] = result_of(((__global const pack*)b)[i + k * TK_BLOCK],
                           ((__global const pack*)c)[i + k * TK_BLOCK], factor);
  }
#pragma unroll
  for (int k = 0; k < TK_UNROLL; ++k) ((__global pack*)a)[i + k * TK_BLOCK] = results[k];
}

#endif
