// Each output is the mean of the inputs within TK_RADIUS of it. Those past either end count as 0.
__global__ void blur(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int j = i - TK_RADIUS; j <= i + TK_RADIUS; ++j) sum += j >= 0 && j < n ? in[j] : 0.0f;
  out[i] = sum / (2 * TK_RADIUS + 1);
}
