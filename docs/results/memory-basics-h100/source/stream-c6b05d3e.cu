// Copy, add and triad, after McCalpin's STREAM. Twin: kernels_cl/stream.cl.

typedef TK_REAL real;

#if TK_OPERATION == 0
#define RESULT(b, c) (b)
#elif TK_OPERATION == 1
#define RESULT(b, c) ((b) + (c))
#else
#define RESULT(b, c) ((b) + factor * (c))
#endif

#if !TK_TUNED

extern "C" __global__ void stream(real* a, const real* b, const real* c, real factor,
                                  unsigned long long n) {
  const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = RESULT(b[i], c[i]);
}

#else

// 16 bytes, the widest load.
struct __align__(16) pack {
  real at[TK_LANES];
};

__device__ inline pack result_of(pack b, pack c, real factor) {
#pragma unroll
  for (int k = 0; k < TK_LANES; ++k) b.at[k] = RESULT(b.at[k], c.at[k]);
  return b;
}

// A thread takes TK_UNROLL packs, whose loads are all in flight together.
extern "C" __global__ void stream(real* __restrict__ a, const real* __restrict__ b,
                                  const real* __restrict__ c, real factor, unsigned long long n) {
  const size_t run = TK_BLOCK * TK_UNROLL;
  const size_t first = (unsigned)blockIdx.x * run;
  if ((first + run) * TK_LANES > n) {
    for (size_t i = first * TK_LANES + threadIdx.x; i < n; i += TK_BLOCK) a[i] = RESULT(b[i], c[i]);
    return;
  }
  const size_t i = first + threadIdx.x;
  pack results[TK_UNROLL];
#pragma unroll
  for (int k = 0; k < TK_UNROLL; ++k) {
    results[k] =
        result_of(((const pack*)b)[i + k * TK_BLOCK], ((const pack*)c)[i + k * TK_BLOCK], factor);
  }
#pragma unroll
  for (int k = 0; k < TK_UNROLL; ++k) ((pack*)a)[i + k * TK_BLOCK] = results[k];
}

#endif
