// Every thread adds 1 to one counter. Twin: kernels_cl/atomics.cl.

// A load, an addition and a store. Other threads' stores in between are overwritten.
extern "C" __global__ void count_racy(unsigned* count, unsigned n) {
  if (blockIdx.x * blockDim.x + threadIdx.x < n) *count += 1;
}

extern "C" __global__ void count_atomic(unsigned* count, unsigned n) {
  if (blockIdx.x * blockDim.x + threadIdx.x < n) atomicAdd(count, 1);
}
