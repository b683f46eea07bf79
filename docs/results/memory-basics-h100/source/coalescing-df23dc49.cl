// Neighbouring threads read global memory `stride` values apart. Twin: kernels_cuda/coalescing.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

__kernel void gather(__global const real* in, __global real* out, uint n, uint stride,
                     uint offset) {
  const uint i = get_global_id(0);
  if (i < n) out[i] = in[i * stride + offset];
}

// As `scrambled` on the host.
static inline uint scrambled(uint i, uint seed) {
  const uint mixed = (i + seed) * 0x9e3779b1u;
  return (mixed ^ mixed >> 15) * 0x85ebca77u;
}

// Makes the input, which is too large to be sent each time. It is not timed.
__kernel void gather_input(__global real* in, uint n, uint seed) {
  const uint i = get_global_id(0);
  if (i < n) in[i] = scrambled(i, seed) >> 8;
}
