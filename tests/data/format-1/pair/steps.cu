__constant__ float table[4];

template <class T>
__global__ void scale(Job job, const int* x, T* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < job.n) y[i] = job.weights[1] * x[i] + table[i % 4] + SHIFT * GAIN;
}

__global__ void add(int n, int amount, TYPE* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += amount;
}

__global__ void total(int n, const TYPE* y, TYPE* sums) {
  extern __shared__ TYPE part[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  part[threadIdx.x] = i < n ? y[i] : 0;
  __syncthreads();
  if (threadIdx.x != 0) return;
  TYPE sum = 0;
  for (unsigned k = 0; k < blockDim.x; ++k) sum += part[k];
  sums[blockIdx.x] = sum;
}
