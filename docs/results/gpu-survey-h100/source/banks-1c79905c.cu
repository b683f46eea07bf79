// The lanes of a warp read shared memory `stride` values apart. Twin: kernels_cl/banks.cl.

typedef TK_REAL real;

extern "C" __global__ void banks(const real* values, real* sums, int n, int stride, int turns) {
  __shared__ real table[TK_VALUES];
  const int lane = threadIdx.x;
  for (int j = lane; j < 31 * stride + TK_READS; j += TK_BLOCK) table[j] = values[j];
  __syncthreads();
  // `volatile` keeps every read, and keeps them from merging into wider ones.
  const volatile real* own = table + lane % 32 * stride;
  real sum = 0;
  for (int turn = 0; turn < turns; ++turn) {
#pragma unroll
    for (int j = 0; j < TK_READS; ++j) sum += own[j];
  }
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sums[i] = sum;
}
