// An optimiser makes the first three kernels look wrong, and moves or hides the faults of the others.
#define KERNEL(name) extern "C" __global__ void name(const float* in, float* out, int* count)
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(early_return) {
  __shared__ float s[128];
  if (I >= 450) {
    out[I] = 0;
    return;
  }
  s[T] = in[I];
  __syncthreads();
  out[I] = s[T / 2];
}

KERNEL(only_the_leader_uses_it) {
  __shared__ float total;
  const bool first = T == 0;
  if (first) total = 0;
  for (int j = 0; j < blockDim.x; ++j)
    if (first) total += in[I + j];
  out[I] = first ? total : in[I];
}

KERNEL(unwritten_part_is_not_chosen) {
  __shared__ float s[32];
  if (T % 32 == 0) s[T / 32] = in[I];
  __syncthreads();
  float sum = 0;
#pragma unroll
  for (int j = 0; j < 8; ++j) sum += j < blockDim.x / 32 ? s[j] : 0;
  out[I] = sum;
}

KERNEL(bins_are_not_cleared) {
  __shared__ int bins[16];
  atomicAdd(&bins[T % 16], 1);  // fault: uninitialised
  __syncthreads();
  out[I] = bins[T % 16];
}

KERNEL(stores_of_two_branches_are_merged) {
  if (in[I] > 0.5f)
    out[I + 512] = 1;  // fault: bad-access
  else
    out[I] = in[I];
}

KERNEL(flag_is_not_cleared) {
  __shared__ int found;
  if (in[I] > 2) found = 1;
  __syncthreads();
  out[I] = found;  // fault: uninitialised
}
