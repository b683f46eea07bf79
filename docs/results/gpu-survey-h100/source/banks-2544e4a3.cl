// The lanes of a warp read shared memory `stride` values apart. Twin: kernels_cuda/banks.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

__kernel void banks(__global const real* values, __global real* sums, int n, int stride,
                    int turns) {
  __local real table[TK_VALUES];
  const int lane = get_local_id(0);
  for (int j = lane; j < 31 * stride + TK_READS; j += TK_BLOCK) table[j] = values[j];
  barrier(CLK_LOCAL_MEM_FENCE);
  // `volatile` keeps every read, and keeps them from merging into wider ones.
  __local const volatile real* own = table + lane % 32 * stride;
  real sum = 0;
  for (int turn = 0; turn < turns; ++turn) {
#pragma unroll
    for (int j = 0; j < TK_READS; ++j) sum += own[j];
  }
  const int i = get_global_id(0);
  if (i < n) sums[i] = sum;
}
