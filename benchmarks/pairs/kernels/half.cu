// These kernels blend values that are stored in f16. The twin is half.cl.

typedef TK_REAL real;

// The emulator has no cuda_fp16.h, so the type and its conversions are spelt out.
struct Half {
  unsigned short bits;
};

#ifdef __CUDA_ARCH__
__device__ float widened(Half from) {
  float to;
  asm("cvt.f32.f16 %0, %1;" : "=f"(to) : "h"(from.bits));
  return to;
}
__device__ Half narrowed(float from) {
  Half to;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(to.bits) : "f"(from));
  return to;
}
#else
float widened(Half from) { return __builtin_bit_cast(_Float16, from); }
Half narrowed(float from) { return __builtin_bit_cast(Half, (_Float16)from); }
#endif

__global__ void blend(const Half* a, const Half* b, Half* out, real share, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real x = widened(a[i]);
  const real y = widened(b[i]);
  out[i] = narrowed((real)1.03 * ((1 - share) * x + share * y) + (real)0.02 * x * y);
}
