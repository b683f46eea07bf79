// The two languages take these sums in different orders. The twin is sums.cl.

typedef TK_REAL real;

__global__ void rows_serial(const real* x, real* sums, real weight, int rows, int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  real sum = 0;
  for (int k = 0; k < width; ++k) sum += x[row * width + k];
  sums[row] = weight * sum;
}

__device__ real block_sum(real* parts, real own) {
  const int lane = threadIdx.x;
  parts[lane] = own;
  for (int rest = TK_LANES / 2; rest > 0; rest /= 2) {
    __syncthreads();
    if (lane < rest) parts[lane] += parts[lane + rest];
  }
  __syncthreads();
  return parts[0];
}

__global__ void rows_tree(const real* x, real* sums, real weight, int rows, int width) {
  __shared__ real parts[TK_LANES];
  const int row = blockIdx.x;
  real own = 0;
  for (int k = threadIdx.x; k < width; k += TK_LANES) own += x[row * width + k];
  const real sum = block_sum(parts, own);
  if (threadIdx.x == 0 && row < rows) sums[row] = weight * sum;
}

// This midpoint rule for 4 / (1 + x^2) deals the points out in turn, unlike its twin.
__global__ void quadrature(real* partial, int n) {
  __shared__ real parts[TK_LANES];
  const real step = (real)1.0 / n;
  real own = 0;
  for (int k = blockIdx.x * TK_LANES + threadIdx.x; k < n; k += gridDim.x * TK_LANES) {
    const real x = (k + (real)0.5) * step;
    own += (real)4.0 / (1 + x * x);
  }
  const real sum = block_sum(parts, own);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum * step;
}

__global__ void covariance(const real* x, const real* y, real* partial, int n) {
  __shared__ real parts[TK_LANES];
  real own = 0;
  for (int k = blockIdx.x * TK_LANES + threadIdx.x; k < n; k += gridDim.x * TK_LANES)
    own += (x[k] - (real)0.5) * (y[k] - (real)0.5);
  const real sum = block_sum(parts, own);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

__global__ void prefix_sums(const real* x, real* sums, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  real sum = 0;
  for (int k = 0; k < TK_LANES; ++k) {
    sum += x[row * TK_LANES + k];
    sums[row * TK_LANES + k] = sum;
  }
}
