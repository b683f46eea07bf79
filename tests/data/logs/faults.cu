// Each kernel has one fault, for the stored logs of compute-sanitizer.
__global__ void overrun(float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n + 1) y[i] = 1;
}

__global__ void race(float* y, int n) {
  __shared__ float tile[64];
  tile[threadIdx.x] = threadIdx.x;
  y[threadIdx.x] = tile[63 - threadIdx.x] + n;
}

__global__ void divergent(float* y, int n) {
  if (threadIdx.x % 2 == 0) __syncthreads();
  if (threadIdx.x < 17) __syncwarp(0xffff);
  y[threadIdx.x] = n;
}

__global__ void clean(float* y, int n) { y[threadIdx.x] = n; }
