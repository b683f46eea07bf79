// The dot product. Twin: kernels_cl/dot.cl.

typedef TK_REAL real;

#if !TK_TUNED

// The sum of every thread's value, in sums[0]. A block need not be a power of two.
__device__ inline void add_up(real* sums, real value) {
  const int lane = threadIdx.x;
  sums[lane] = value;
  for (int active = TK_BLOCK; active > 1; active = (active + 1) / 2) {
    const int partner = lane + (active + 1) / 2;
    __syncthreads();
    if (partner < active) sums[lane] += sums[partner];
  }
}

// One thread an element, and one sum a block.
extern "C" __global__ void dot_blocks(const real* x, const real* y, real* out,
                                      unsigned long long n) {
  __shared__ real sums[TK_BLOCK];
  const size_t i = (size_t)blockIdx.x * TK_BLOCK + threadIdx.x;
  add_up(sums, i < n ? x[i] * y[i] : 0);
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

// Launched until one sum is left.
extern "C" __global__ void dot_sums(const real* in, real* out, unsigned long long n) {
  __shared__ real sums[TK_BLOCK];
  const size_t i = (size_t)blockIdx.x * TK_BLOCK + threadIdx.x;
  add_up(sums, i < n ? in[i] : 0);
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

#else

#define SUMMERS (TK_BLOCK < 16 ? TK_BLOCK : 16)
#define SCRATCH (TK_BLOCK + SUMMERS)

// The sum of every thread's value, for every thread, in two barriers. It may be called again at
// once.
__device__ inline real block_total(real* scratch, real value) {
  const int lane = threadIdx.x;
  scratch[lane] = value;
  __syncthreads();
  if (lane < SUMMERS) {
    real part = 0;
    for (int i = lane; i < TK_BLOCK; i += SUMMERS) part += scratch[i];
    scratch[TK_BLOCK + lane] = part;
  }
  __syncthreads();
  real total = 0;
  for (int i = 0; i < SUMMERS; ++i) total += scratch[TK_BLOCK + i];
  return total;
}

// The sum of an earlier kernel's partial sums. It is the same, bit for bit, in every block.
__device__ inline real grand_total(real* scratch, const real* partials, int count) {
  real own = 0;
#pragma unroll 4
  for (int i = threadIdx.x; i < count; i += TK_BLOCK) own += partials[i];
  return block_total(scratch, own);
}

#ifdef TK_UNROLL

// 16 bytes, the widest load.
#if TK_LANES == 4
typedef float4 pack;
__device__ inline real pack_dot(pack a, pack b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
#else
typedef double2 pack;
__device__ inline real pack_dot(pack a, pack b) { return a.x * b.x + a.y * b.y; }
#endif

// A block takes runs of TK_UNROLL packs a thread, whose loads are all in flight together.
extern "C" __global__ void dot_stream(const real* __restrict__ x, const real* __restrict__ y,
                                      real* __restrict__ partials, unsigned long long n) {
  __shared__ real scratch[SCRATCH];
  const pack* a = (const pack*)x;
  const pack* b = (const pack*)y;
  const size_t packs = n / TK_LANES;
  const size_t run = TK_BLOCK * TK_UNROLL;
  real own = 0;
  size_t i = blockIdx.x * run + threadIdx.x;
  for (; i + (run - TK_BLOCK) < packs; i += gridDim.x * run) {
#pragma unroll
    for (int k = 0; k < TK_UNROLL; ++k) own += pack_dot(a[i + k * TK_BLOCK], b[i + k * TK_BLOCK]);
  }
  for (; i < packs; i += TK_BLOCK) own += pack_dot(a[i], b[i]);
  if (blockIdx.x == 0) {
    for (i = packs * TK_LANES + threadIdx.x; i < n; i += TK_BLOCK) own += x[i] * y[i];
  }
  const real total = block_total(scratch, own);
  if (threadIdx.x == 0) partials[blockIdx.x] = total;
}

extern "C" __global__ void dot_finish(const real* __restrict__ partials, real* __restrict__ out,
                                      int count) {
  __shared__ real scratch[SCRATCH];
  const real total = grand_total(scratch, partials, count);
  if (threadIdx.x == 0) out[0] = total;
}

#endif
#endif
