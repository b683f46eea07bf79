// These kernels blend values that are stored in f16. The twin is half.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

__kernel void blend(__global const half* a, __global const half* b, __global half* out, real share,
                    int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const real x = vload_half(i, a);
  const real y = vload_half(i, b);
  const real mixed = x + share * (y - x);
  vstore_half_rte((float)((real)1.03 * mixed + x * y / 50), i, out);
}
