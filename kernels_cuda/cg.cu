// Conjugate gradients. Twin: kernels_cl/cg.cl. It is compiled after dot.cu and spmv.cu.

// These places of the scalars on the device must match workloads/sparse/cg_solver.hpp.
enum { RZ, RZ_OLD, RZ_NEW, RR, PQ, ALPHA, MINUS_ALPHA, BETA, COUNT };

// Once the residual has vanished, or RZ is set to 0 to stop, further iterations change nothing.
__device__ inline real ratio(real a, real b) { return b > 0 ? a / b : 0; }

#if TK_LIBRARY

// These two let the libraries' solver keep its scalars on the device.
extern "C" __global__ void cg_alpha(real* s) {
  s[ALPHA] = ratio(s[RZ], s[PQ]);
  s[MINUS_ALPHA] = -s[ALPHA];
  if (s[RZ] != 0) s[COUNT] += 1;
}

extern "C" __global__ void cg_beta(real* s, real limit) {
  s[BETA] = ratio(s[RZ_NEW], s[RZ]);
  s[RZ] = s[TK_OWN_RR ? RR : RZ_NEW] <= limit ? 0 : s[RZ_NEW];
}

#elif !TK_TUNED

extern "C" __global__ void cg_axpy(real a, const real* x, real* y, int n) {
  const unsigned i = blockIdx.x * TK_BLOCK + threadIdx.x;
  if (i < (unsigned)n) y[i] += a * x[i];
}

extern "C" __global__ void cg_xpay(real a, const real* x, real* y, int n) {
  const unsigned i = blockIdx.x * TK_BLOCK + threadIdx.x;
  if (i < (unsigned)n) y[i] = x[i] + a * y[i];
}

#if TK_JACOBI
extern "C" __global__ void cg_scale(const real* d, const real* x, real* y, int n) {
  const unsigned i = blockIdx.x * TK_BLOCK + threadIdx.x;
  if (i < (unsigned)n) y[i] = d[i] * x[i];
}
#endif

#else

// An iteration is three kernels. Each leaves one partial sum a block, and every block of the next
// adds them up for itself, so a dot product takes no launch of its own.

#define EACH(i, n)                                                          \
  for (unsigned i = blockIdx.x * TK_BLOCK + threadIdx.x; i < (unsigned)(n); \
       i += gridDim.x * TK_BLOCK)

// Stores the partial sums of r . z, and after them those of r . r.
__device__ inline void leave_sums(real* scratch, real* rz_parts, real rz, real rr) {
  rz = block_total(scratch, rz);
  if (threadIdx.x == 0) rz_parts[blockIdx.x] = rz;
#if TK_OWN_RR
  rr = block_total(scratch, rr);
  if (threadIdx.x == 0) rz_parts[gridDim.x + blockIdx.x] = rr;
#endif
}

extern "C" __global__ void cg_start(const real* __restrict__ b, const real* __restrict__ d,
                                    real* __restrict__ x, real* __restrict__ r,
                                    real* __restrict__ p, real* __restrict__ rz_parts,
                                    real* __restrict__ s, int n) {
  __shared__ real scratch[SCRATCH];
  real rz = 0;
  real rr = 0;
  EACH(i, n) {
    x[i] = p[i] = 0;
    r[i] = b[i];
    rz += b[i] * (TK_JACOBI ? d[i] * b[i] : b[i]);
    rr += b[i] * b[i];
  }
  leave_sums(scratch, rz_parts, rz, rr);
  if (blockIdx.x == 0 && threadIdx.x == 0) s[ALPHA] = s[RZ_OLD] = s[COUNT] = 0;
}

// Computes q = A p, and the parts of p . q.
extern "C" __global__ void cg_product(MATRIX, const real* __restrict__ p, real* __restrict__ q,
                                      real* __restrict__ pq_parts) {
  __shared__ real scratch[SCRATCH];
#if TK_SLICED
  real pq = 0;
  EACH(row, rows) {
    const real sum = sliced_row(starts, patterns, bases, offsets, values, rows, p, row);
    q[row] = sum;
    pq += p[row] * sum;
  }
#else
  __shared__ real products[PRODUCTS];
  real pq = 0;
  for (int index = blockIdx.x; index < tile_count; index += gridDim.x) {
    pq += multiply_tile(tiles, starts, columns, values, pieces, tile_count, p, q, products, index,
                        true);
    __syncthreads();
  }
#endif
  pq = block_total(scratch, pq);
  if (threadIdx.x == 0) pq_parts[blockIdx.x] = pq;
}

// Computes r -= alpha q, and the parts of r . z.
extern "C" __global__ void cg_residual(const real* __restrict__ q, const real* __restrict__ d,
                                       real* __restrict__ r, const real* __restrict__ pq_parts,
                                       int pq_count, real* __restrict__ rz_parts, real* s, int n) {
  __shared__ real scratch[SCRATCH];
  const real rz_old = s[RZ];
  const real alpha = ratio(rz_old, grand_total(scratch, pq_parts, pq_count));
  real rz = 0;
  real rr = 0;
  // The kernels before and after this one run forwards, so each starts on what the cache still
  // holds.
  const int own = blockIdx.x * TK_BLOCK + threadIdx.x;
  const int stride = gridDim.x * TK_BLOCK;
#pragma unroll 4
  for (int i = own < n ? n - 1 - (n - 1 - own) % stride : -1; i >= 0; i -= stride) {
    const real next = r[i] - alpha * q[i];
    r[i] = next;
    rz += next * (TK_JACOBI ? d[i] * next : next);
    rr += next * next;
  }
  leave_sums(scratch, rz_parts, rz, rr);
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    s[ALPHA] = alpha;
    s[RZ_OLD] = rz_old;
    if (rz_old != 0) s[COUNT] += 1;
  }
}

// Computes x += alpha p, and p = z + beta p.
extern "C" __global__ void cg_direction(const real* __restrict__ r, const real* __restrict__ d,
                                        real* __restrict__ x, real* __restrict__ p,
                                        const real* __restrict__ rz_parts, real* s, real limit,
                                        int n) {
  __shared__ real scratch[SCRATCH];
  const real alpha = s[ALPHA];
  const real rz_old = s[RZ_OLD];
  const real rz = grand_total(scratch, rz_parts, gridDim.x);
#if TK_OWN_RR
  const real rr = grand_total(scratch, rz_parts + gridDim.x, gridDim.x);
#else
  const real rr = rz;
#endif
  const real beta = ratio(rz, rz_old);
#pragma unroll 4
  EACH(i, n) {
    const real old = p[i];
    x[i] += alpha * old;
    p[i] = (TK_JACOBI ? d[i] * r[i] : r[i]) + beta * old;
  }
  if (blockIdx.x == 0 && threadIdx.x == 0) s[RZ] = rr <= limit ? 0 : rz;
}

#endif
