// What every back end must be able to do. Twin: conformance.cl.

extern "C" __global__ void coordinates(unsigned* out) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
  out[(z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x] = x + 100 * y + 10000 * z;
}

extern "C" __global__ void scalars(double* out, char a, double b, int c, long long d, float e) {
  out[0] = a;
  out[1] = b;
  out[2] = c;
  out[3] = d;
  out[4] = e;
  out[5] = TK_DEFINED;
}

extern "C" __global__ void twice_plus(int* value, int term) { *value = 2 * *value + term; }

extern "C" __global__ void block_sums(int* out, const int* in) {
  __shared__ int partial[128];
  const unsigned t = threadIdx.x;
  partial[t] = in[blockIdx.x * 128 + t];
  for (unsigned reach = 64; reach > 0; reach /= 2) {
    __syncthreads();
    if (t < reach) partial[t] += partial[t + reach];
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

extern "C" __global__ void reverse_blocks(int* values) {
  extern __shared__ int scratch[];
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  scratch[threadIdx.x] = values[i];
  __syncthreads();
  values[i] = scratch[blockDim.x - 1 - threadIdx.x];
}

extern "C" __global__ void atomics(int* out) {
  __shared__ int arrived;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) arrived = 0;
  __syncthreads();
  atomicAdd(&arrived, 1);
  atomicAdd(out, i);
  atomicMax(out + 1, i);
  atomicOr(out + 2, 1 << i % 20);
  if (atomicCAS(out + 3, 0, 1) == 0) atomicAdd(out + 4, 1);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(out + 5, arrived);
}

extern "C" __global__ void quotients(float* values, float divisor) {
  values[threadIdx.x] = sqrtf(values[threadIdx.x] / divisor);
}

// OpenCL C 1.2 has no twin of this one.
extern "C" __global__ void warps(int* out) {
  const int t = threadIdx.x;
  int* mine = out + 8 * t;
  mine[0] = __shfl_sync(~0U, t, 5);
  mine[1] = __shfl_up_sync(~0U, t, 3);
  mine[2] = __shfl_down_sync(~0U, t, 3, 8);
  mine[3] = __shfl_xor_sync(~0U, t, 9);
  mine[4] = __ballot_sync(~0U, t % 32 < 4 + t / 32);
  double sum = t;
  for (int reach = 16; reach > 0; reach /= 2) sum += __shfl_xor_sync(~0U, sum, reach);
  mine[5] = sum;
  mine[6] = t % 2 == 0 ? __shfl_sync(0x55555555, t, 2) : -1;
  mine[7] = __syncthreads_count(t % 3 == 0);
}
