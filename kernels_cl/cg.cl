// Conjugate gradients. Twin: kernels_cuda/cg.cu. It is compiled after dot.cl and spmv.cl.

// These places of the scalars on the device must match workloads/sparse/cg_solver.hpp.
enum { RZ, RZ_OLD, RZ_NEW, RR, PQ, ALPHA, MINUS_ALPHA, BETA, COUNT };

// Once the residual has vanished, or RZ is set to 0 to stop, further iterations change nothing.
static inline real ratio(real a, real b) { return b > 0 ? a / b : 0; }

#if !TK_TUNED

__kernel void cg_axpy(real a, __global const real* x, __global real* y, int n) {
  const unsigned i = (uint)get_group_id(0) * TK_BLOCK + get_local_id(0);
  if (i < (unsigned)n) y[i] += a * x[i];
}

__kernel void cg_xpay(real a, __global const real* x, __global real* y, int n) {
  const unsigned i = (uint)get_group_id(0) * TK_BLOCK + get_local_id(0);
  if (i < (unsigned)n) y[i] = x[i] + a * y[i];
}

#if TK_JACOBI
__kernel void cg_scale(__global const real* d, __global const real* x, __global real* y, int n) {
  const unsigned i = (uint)get_group_id(0) * TK_BLOCK + get_local_id(0);
  if (i < (unsigned)n) y[i] = d[i] * x[i];
}
#endif

#else

// An iteration is three kernels. Each leaves one partial sum a block, and every block of the next
// adds them up for itself, so a dot product takes no launch of its own.

#define EACH(i, n)                                                                         \
  for (unsigned i = (uint)get_group_id(0) * TK_BLOCK + get_local_id(0); i < (unsigned)(n); \
       i += (uint)get_num_groups(0) * TK_BLOCK)

// Stores the partial sums of r . z, and after them those of r . r.
static inline void leave_sums(__local real* scratch, __global real* rz_parts, real rz, real rr) {
  rz = block_total(scratch, rz);
  if (get_local_id(0) == 0) rz_parts[get_group_id(0)] = rz;
#if TK_OWN_RR
  rr = block_total(scratch, rr);
  if (get_local_id(0) == 0) rz_parts[(uint)get_num_groups(0) + get_group_id(0)] = rr;
#endif
}

__kernel void cg_start(__global const real* restrict b, __global const real* restrict d,
                       __global real* restrict x, __global real* restrict r,
                       __global real* restrict p, __global real* restrict rz_parts,
                       __global real* restrict s, int n) {
  __local real scratch[SCRATCH];
  real rz = 0;
  real rr = 0;
  EACH(i, n) {
    x[i] = p[i] = 0;
    r[i] = b[i];
    rz += b[i] * (TK_JACOBI ? d[i] * b[i] : b[i]);
    rr += b[i] * b[i];
  }
  leave_sums(scratch, rz_parts, rz, rr);
  if (get_group_id(0) == 0 && get_local_id(0) == 0) s[ALPHA] = s[RZ_OLD] = s[COUNT] = 0;
}

// Computes q = A p, and the parts of p . q.
__kernel void cg_product(MATRIX, __global const real* restrict p, __global real* restrict q,
                         __global real* restrict pq_parts) {
  __local real scratch[SCRATCH];
#if TK_SLICED
  real pq = 0;
  EACH(row, rows) {
    const real sum = sliced_row(starts, patterns, bases, offsets, values, rows, p, row);
    q[row] = sum;
    pq += p[row] * sum;
  }
#else
  __local real products[PRODUCTS];
  real pq = 0;
  for (int index = get_group_id(0); index < tile_count; index += (uint)get_num_groups(0)) {
    pq += multiply_tile(tiles, starts, columns, values, pieces, tile_count, p, q, products, index,
                        true);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#endif
  pq = block_total(scratch, pq);
  if (get_local_id(0) == 0) pq_parts[get_group_id(0)] = pq;
}

// Computes r -= alpha q, and the parts of r . z.
__kernel void cg_residual(__global const real* restrict q, __global const real* restrict d,
                          __global real* restrict r, __global const real* restrict pq_parts,
                          int pq_count, __global real* restrict rz_parts, __global real* s, int n) {
  __local real scratch[SCRATCH];
  const real rz_old = s[RZ];
  const real alpha = ratio(rz_old, grand_total(scratch, pq_parts, pq_count));
  real rz = 0;
  real rr = 0;
  // The kernels before and after this one run forwards, so each starts on what the cache still
  // holds.
  const int own = (uint)get_group_id(0) * TK_BLOCK + get_local_id(0);
  const int stride = (uint)get_num_groups(0) * TK_BLOCK;
#pragma unroll 4
  for (int i = own < n ? n - 1 - (n - 1 - own) % stride : -1; i >= 0; i -= stride) {
    const real next = r[i] - alpha * q[i];
    r[i] = next;
    rz += next * (TK_JACOBI ? d[i] * next : next);
    rr += next * next;
  }
  leave_sums(scratch, rz_parts, rz, rr);
  if (get_group_id(0) == 0 && get_local_id(0) == 0) {
    s[ALPHA] = alpha;
    s[RZ_OLD] = rz_old;
    if (rz_old != 0) s[COUNT] += 1;
  }
}

// Computes x += alpha p, and p = z + beta p.
__kernel void cg_direction(__global const real* restrict r, __global const real* restrict d,
                           __global real* restrict x, __global real* restrict p,
                           __global const real* restrict rz_parts, __global real* s, real limit,
                           int n) {
  __local real scratch[SCRATCH];
  const real alpha = s[ALPHA];
  const real rz_old = s[RZ_OLD];
  const real rz = grand_total(scratch, rz_parts, (uint)get_num_groups(0));
#if TK_OWN_RR
  const real rr = grand_total(scratch, rz_parts + (uint)get_num_groups(0), (uint)get_num_groups(0));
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
  if (get_group_id(0) == 0 && get_local_id(0) == 0) s[RZ] = rr <= limit ? 0 : rz;
}

#endif
