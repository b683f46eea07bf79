// These kernels blend values that are stored in f16. The twin is half.cl.

#include <cuda_fp16.h>

typedef TK_REAL real;

__global__ void blend(const __half* a, const __half* b, __half* out, real share, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real x = __half2float(a[i]);
  const real y = __half2float(b[i]);
  out[i] = __float2half((real)1.03 * ((1 - share) * x + share * y) + (real)0.02 * x * y);
}
