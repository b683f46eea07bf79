// Each block adds up its share of `in`. The block's size is a power of two.
template <class T, unsigned block>
__global__ void sum(const T* in, T* partial, unsigned n) {
  extern __shared__ T scratch[];
  T own = 0;
  for (unsigned i = blockIdx.x * block + threadIdx.x; i < n; i += gridDim.x * block) own += in[i];
  scratch[threadIdx.x] = own;
  for (unsigned half = block / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) scratch[threadIdx.x] += scratch[threadIdx.x + half];
  }
  if (threadIdx.x == 0) partial[blockIdx.x] = scratch[0];
}
