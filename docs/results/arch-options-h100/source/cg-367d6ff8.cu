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

// y = A x for a sparse matrix. Twin: kernels_cl/spmv.cl. workloads/sparse/storage.hpp has the
// formats.

#ifndef TK_IN_CG
typedef TK_REAL real;
#endif

#if !TK_TUNED

// ELL, column-major, one thread a row.
extern "C" __global__ void spmv_ell(const int* columns, const real* values, int rows, int width,
                                    const real* x, real* y) {
  const size_t row = (size_t)blockIdx.x * TK_BLOCK + threadIdx.x;
  if (row >= (size_t)rows) return;
  real sum = 0;
  for (int k = 0; k < width; ++k) {
    const size_t at = (size_t)k * rows + row;
    sum += values[at] * x[columns[at]];
  }
  y[row] = sum;
}

#elif TK_SLICED

#if TK_SHORT
typedef unsigned short offset_t;
#else
typedef int offset_t;
#endif

#define MATRIX                                                   \
  const int* __restrict__ starts, const int* __restrict__ bases, \
      const offset_t* __restrict__ offsets, const real* __restrict__ values, int rows

// TK_BATCH entries at a time, with no branch between their loads. Past its end a row reads its last
// entry again, and drops it.
__device__ inline real sliced_row(MATRIX, const real* __restrict__ x, unsigned row) {
  const int end = starts[row / 32 + 1];
  real sum = 0;
  for (int first = starts[row / 32]; first < end; first += TK_BATCH) {
    real value[TK_BATCH];
    int column[TK_BATCH];
#pragma unroll
    for (int k = 0; k < TK_BATCH; ++k) {
      const int step = min(first + k, end - 1);
      const size_t at = (size_t)step * 32 + row % 32;
      value[k] = values[at];
      column[k] = bases[step] + offsets[at];
    }
#pragma unroll
    for (int k = 0; k < TK_BATCH; ++k) sum += (first + k < end ? value[k] : 0) * x[column[k]];
  }
  return sum;
}

#ifndef TK_IN_CG
extern "C" __global__ void spmv_sliced(MATRIX, const real* __restrict__ x, real* __restrict__ y) {
  const unsigned row = blockIdx.x * TK_BLOCK + threadIdx.x;
  if (row < (unsigned)rows) y[row] = sliced_row(starts, bases, offsets, values, rows, x, row);
}
#endif

#else

#define MATRIX                                                                                     \
  const int4* __restrict__ tiles, const int* __restrict__ starts, const int* __restrict__ columns, \
      const real* __restrict__ values, real* __restrict__ pieces, int tile_count

// Products lie in runs of 16, each followed by its sum. The odd stride also spreads them over the
// banks.
#define PRODUCTS (TK_TILE / 16 * 17)

// A block multiplies a tile's entries, whatever rows they are in, and then a thread adds up each
// row. It gives the thread's share of x . y, if that is asked for.
__device__ inline real multiply_tile(MATRIX, const real* __restrict__ x, real* __restrict__ y,
                                     real* products, int index, bool with_dot) {
  const int4 tile = tiles[index];  // first row, rows or minus the piece, first entry, entries
#pragma unroll 8
  for (int first = 0; first < TK_TILE; first += TK_BLOCK) {
    const int k = first + threadIdx.x;
    const int at = tile.z + max(min(k, tile.w - 1), 0);
    const real product = values[at] * x[columns[at]];
    if (k < TK_TILE) products[k + k / 16] = product;
  }
  __syncthreads();
  for (int run = threadIdx.x; run < tile.w / 16; run += TK_BLOCK) {
    real sum = 0;
    for (int k = 0; k < 16; ++k) sum += products[run * 17 + k];
    products[run * 17 + 16] = sum;
  }
  __syncthreads();
  const bool is_piece = tile.y <= 0;
  real share = 0;
  for (int i = threadIdx.x; i < max(tile.y, 1); i += TK_BLOCK) {
    const int row = tile.x + i;
    const int end = is_piece ? tile.w : starts[row + 1] - tile.z;
    real sum = 0;
    for (int k = is_piece ? 0 : starts[row] - tile.z; k < end;) {
      const bool is_run = k % 16 == 0 && k + 16 <= end;
      sum += products[k + k / 16 + (is_run ? 16 : 0)];
      k += is_run ? 16 : 1;
    }
    if (is_piece) {
      pieces[-tile.y] = sum;
    } else {
      y[row] = sum;
    }
    if (with_dot) share += x[row] * sum;
  }
  return share;
}

#ifndef TK_IN_CG
extern "C" __global__ void spmv_tiled(MATRIX, const real* __restrict__ x, real* __restrict__ y) {
  __shared__ real products[PRODUCTS];
  multiply_tile(tiles, starts, columns, values, pieces, tile_count, x, y, products, blockIdx.x,
                false);
}
#endif

#if TK_LONG_ROWS
// One thread for each row that is longer than a tile: row, first piece, pieces.
extern "C" __global__ void spmv_join(const int4* __restrict__ long_rows,
                                     const real* __restrict__ pieces, int count,
                                     real* __restrict__ y) {
  const int i = blockIdx.x * TK_BLOCK + threadIdx.x;
  if (i >= count) return;
  const int4 row = long_rows[i];
  real sum = 0;
#pragma unroll 8
  for (int k = 0; k < row.z; ++k) sum += pieces[row.y + k];
  y[row.x] = sum;
}
#endif

#endif

// Conjugate gradients. Twin: kernels_cl/cg.cl. It is compiled after dot.cu and spmv.cu.

// The places of the scalars on the device, as in workloads/sparse/cg_solver.hpp.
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

// Three kernels an iteration. Each leaves one partial sum a block, and every block of the next adds
// them up for itself, so a dot product takes no launch of its own.

#define EACH(i, n)                                                          \
  for (unsigned i = blockIdx.x * TK_BLOCK + threadIdx.x; i < (unsigned)(n); \
       i += gridDim.x * TK_BLOCK)

// The partial sums of r . z, and after them those of r . r.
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

// q = A p, and p . q
extern "C" __global__ void cg_product(MATRIX, const real* __restrict__ p, real* __restrict__ q,
                                      real* __restrict__ pq_parts) {
  __shared__ real scratch[SCRATCH];
#if TK_SLICED
  real pq = 0;
  EACH(row, rows) {
    const real sum = sliced_row(starts, bases, offsets, values, rows, p, row);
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

// r -= alpha q, and r . z
extern "C" __global__ void cg_residual(const real* __restrict__ q, const real* __restrict__ d,
                                       real* __restrict__ r, const real* __restrict__ pq_parts,
                                       int pq_count, real* __restrict__ rz_parts, real* s, int n) {
  __shared__ real scratch[SCRATCH];
  const real rz_old = s[RZ];
  const real alpha = ratio(rz_old, grand_total(scratch, pq_parts, pq_count));
  real rz = 0;
  real rr = 0;
#pragma unroll 4
  EACH(i, n) {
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

// x += alpha p, and p = z + beta p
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
