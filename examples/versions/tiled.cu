// A block reads its inputs into shared memory once, where plain.cu reads each many times.
__global__ void blur(const float* in, float* out, int n) {
  __shared__ float tile[BLOCK + 2 * TK_RADIUS];
  const int first = blockIdx.x * BLOCK - TK_RADIUS;
  for (int k = threadIdx.x; k < BLOCK + 2 * TK_RADIUS; k += BLOCK)
    tile[k] = first + k >= 0 && first + k < n ? in[first + k] : 0.0f;
  __syncthreads();
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k <= 2 * TK_RADIUS; ++k) sum += tile[threadIdx.x + k];
  out[i] = sum / (2 * TK_RADIUS + 1);
}
