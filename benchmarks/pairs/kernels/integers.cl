// These kernels make reals from integers. The twin is integers.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

__kernel void hit_distances(__global const int* offsets, __global const real* depths,
                            __global real* distances, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  real distance = (real)1e30;
  if (offsets[i] > -30 && offsets[i] < 30) {
    const real offset = offsets[i] / (real)100.0;
    distance = depths[i] - sqrt(((real)0.3 - offset) * ((real)0.3 + offset));
  }
  distances[i] = distance;
}

__kernel void luminance(__global const uchar* pixels, __global real* out, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const int weighted = 2126 * pixels[3 * i] + 7152 * pixels[3 * i + 1] + 722 * pixels[3 * i + 2];
  out[i] = weighted / (real)2550000.0 - (real)0.5;
}
