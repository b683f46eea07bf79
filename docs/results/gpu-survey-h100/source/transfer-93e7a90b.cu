// The device's end of a transfer's check; these are not timed. Twin: kernels_cl/transfer.cl.

// As `scrambled` on the host.
__device__ inline unsigned scrambled(unsigned i, unsigned seed) {
  const unsigned mixed = (i + seed) * 0x9e3779b1u;
  return (mixed ^ mixed >> 15) * 0x85ebca77u;
}

extern "C" __global__ void transfer_write(unsigned char* bytes, unsigned n, unsigned seed) {
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    bytes[i] = scrambled(i, seed) >> 24;
}

extern "C" __global__ void transfer_count(const unsigned char* bytes, unsigned n, unsigned seed,
                                          unsigned* right) {
  unsigned own = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    own += bytes[i] == scrambled(i, seed) >> 24;
  atomicAdd(right, own);
}
