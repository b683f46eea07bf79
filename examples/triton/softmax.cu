// This is a port of softmax.py's kernel. A block works on one row, and has a multiple of 32
// threads.
template <class Combine>
__device__ float over_block(float value, Combine combine) {
  __shared__ float of_warps[32];
  for (int distance = 16; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(~0U, value, distance));
  __syncthreads();
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = value;
  __syncthreads();
  value = of_warps[0];
  for (int warp = 1; warp < blockDim.x / 32; ++warp) value = combine(value, of_warps[warp]);
  return value;
}

__global__ void softmax(const float* x, float* y, int columns) {
  x += size_t{blockIdx.x} * columns;
  y += size_t{blockIdx.x} * columns;
  float most = x[0];
  for (int i = threadIdx.x; i < columns; i += blockDim.x) most = fmaxf(most, x[i]);
  most = over_block(most, [](float a, float b) { return fmaxf(a, b); });
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += __expf(x[i] - most);
  sum = over_block(sum, [](float a, float b) { return a + b; });
  for (int i = threadIdx.x; i < columns; i += blockDim.x) y[i] = __expf(x[i] - most) / sum;
}
