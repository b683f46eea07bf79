// Neighbouring threads read global memory `stride` values apart. Twin: kernels_cl/coalescing.cl.

typedef TK_REAL real;

extern "C" __global__ void gather(const real* in, real* out, unsigned n, unsigned stride,
                                  unsigned offset) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i * stride + offset];
}

// As `scrambled` on the host.
__device__ inline unsigned scrambled(unsigned i, unsigned seed) {
  const unsigned mixed = (i + seed) * 0x9e3779b1u;
  return (mixed ^ mixed >> 15) * 0x85ebca77u;
}

// Makes the input, which is too large to be sent each time. It is not timed.
extern "C" __global__ void gather_input(real* in, unsigned n, unsigned seed) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) in[i] = scrambled(i, seed) >> 8;
}
