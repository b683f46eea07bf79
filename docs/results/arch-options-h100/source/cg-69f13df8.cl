// The dot product. Twin: kernels_cuda/dot.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

#if !TK_TUNED

// The sum of every thread's value, in sums[0]. A block need not be a power of two.
static inline void add_up(__local real* sums, real value) {
  const int lane = get_local_id(0);
  sums[lane] = value;
  for (int active = TK_BLOCK; active > 1; active = (active + 1) / 2) {
    const int partner = lane + (active + 1) / 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (partner < active) sums[lane] += sums[partner];
  }
}

// One thread an element, and one sum a block.
__kernel void dot_blocks(__global const real* x, __global const real* y, __global real* out,
                         ulong n) {
  __local real sums[TK_BLOCK];
  const size_t i = get_group_id(0) * TK_BLOCK + get_local_id(0);
  add_up(sums, i < n ? x[i] * y[i] : 0);
  if (get_local_id(0) == 0) out[get_group_id(0)] = sums[0];
}

// Launched until one sum is left.
__kernel void dot_sums(__global const real* in, __global real* out, ulong n) {
  __local real sums[TK_BLOCK];
  const size_t i = get_group_id(0) * TK_BLOCK + get_local_id(0);
  add_up(sums, i < n ? in[i] : 0);
  if (get_local_id(0) == 0) out[get_group_id(0)] = sums[0];
}

#else

#define SUMMERS (TK_BLOCK < 16 ? TK_BLOCK : 16)
#define SCRATCH (TK_BLOCK + SUMMERS)

// The sum of every thread's value, for every thread, in two barriers. It may be called again at
// once.
static inline real block_total(__local real* scratch, real value) {
  const int lane = get_local_id(0);
  scratch[lane] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane < SUMMERS) {
    real part = 0;
    for (int i = lane; i < TK_BLOCK; i += SUMMERS) part += scratch[i];
    scratch[TK_BLOCK + lane] = part;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  real total = 0;
  for (int i = 0; i < SUMMERS; ++i) total += scratch[TK_BLOCK + i];
  return total;
}

// The sum of an earlier kernel's partial sums. It is the same, bit for bit, in every block.
static inline real grand_total(__local real* scratch, __global const real* partials, int count) {
  real own = 0;
#pragma unroll 4
  for (int i = get_local_id(0); i < count; i += TK_BLOCK) own += partials[i];
  return block_total(scratch, own);
}

#ifdef TK_UNROLL

// 16 bytes, the widest load.
#if TK_LANES == 4
typedef float4 pack;
static inline real pack_dot(pack a, pack b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
#else
typedef double2 pack;
static inline real pack_dot(pack a, pack b) { return a.x * b.x + a.y * b.y; }
#endif

// A block takes runs of TK_UNROLL packs a thread, whose loads are all in flight together.
__kernel void dot_stream(__global const real* restrict x, __global const real* restrict y,
                         __global real* restrict partials, ulong n) {
  __local real scratch[SCRATCH];
  __global const pack* a = (__global const pack*)x;
  __global const pack* b = (__global const pack*)y;
  const size_t packs = n / TK_LANES;
  const size_t run = TK_BLOCK * TK_UNROLL;
  real own = 0;
  size_t i = (uint)get_group_id(0) * run + get_local_id(0);
  for (; i + (run - TK_BLOCK) < packs; i += (uint)get_num_groups(0) * run) {
#pragma unroll
    for (int k = 0; k < TK_UNROLL; ++k) own += pack_dot(a[i + k * TK_BLOCK], b[i + k * TK_BLOCK]);
  }
  for (; i < packs; i += TK_BLOCK) own += pack_dot(a[i], b[i]);
  if (get_group_id(0) == 0) {
    for (i = packs * TK_LANES + get_local_id(0); i < n; i += TK_BLOCK) own += x[i] * y[i];
  }
  const real total = block_total(scratch, own);
  if (get_local_id(0) == 0) partials[get_group_id(0)] = total;
}

__kernel void dot_finish(__global const real* restrict partials, __global real* restrict out,
                         int count) {
  __local real scratch[SCRATCH];
  const real total = grand_total(scratch, partials, count);
  if (get_local_id(0) == 0) out[0] = total;
}

#endif
#endif

// y = A x for a sparse matrix. Twin: kernels_cuda/spmv.cu. workloads/sparse/storage.hpp has the
// formats.

#ifndef TK_IN_CG
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;
#endif

#if !TK_TUNED

// ELL, column-major, one thread a row.
__kernel void spmv_ell(__global const int* columns, __global const real* values, int rows,
                       int width, __global const real* x, __global real* y) {
  const size_t row = get_group_id(0) * TK_BLOCK + get_local_id(0);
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

#define MATRIX                                                             \
  __global const int* restrict starts, __global const int* restrict bases, \
      __global const offset_t* restrict offsets, __global const real* restrict values, int rows

// TK_BATCH entries at a time, with no branch between their loads. Past its end a row reads its last
// entry again, and drops it.
static inline real sliced_row(MATRIX, __global const real* restrict x, unsigned row) {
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
__kernel void spmv_sliced(MATRIX, __global const real* restrict x, __global real* restrict y) {
  const unsigned row = (uint)get_group_id(0) * TK_BLOCK + get_local_id(0);
  if (row < (unsigned)rows) y[row] = sliced_row(starts, bases, offsets, values, rows, x, row);
}
#endif

#else

#define MATRIX                                                                    \
  __global const int4* restrict tiles, __global const int* restrict starts,       \
      __global const int* restrict columns, __global const real* restrict values, \
      __global real* restrict pieces, int tile_count

// Products lie in runs of 16, each followed by its sum. The odd stride also spreads them over the
// banks.
#define PRODUCTS (TK_TILE / 16 * 17)

// A block multiplies a tile's entries, whatever rows they are in, and then a thread adds up each
// row. It gives the thread's share of x . y, if that is asked for.
static inline real multiply_tile(MATRIX, __global const real* restrict x, __global real* restrict y,
                                 __local real* products, int index, bool with_dot) {
  const int4 tile = tiles[index];  // first row, rows or minus the piece, first entry, entries
#pragma unroll 8
  for (int first = 0; first < TK_TILE; first += TK_BLOCK) {
    const int k = first + get_local_id(0);
    const int at = tile.z + max(min(k, tile.w - 1), 0);
    const real product = values[at] * x[columns[at]];
    if (k < TK_TILE) products[k + k / 16] = product;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int run = get_local_id(0); run < tile.w / 16; run += TK_BLOCK) {
    real sum = 0;
    for (int k = 0; k < 16; ++k) sum += products[run * 17 + k];
    products[run * 17 + 16] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const bool is_piece = tile.y <= 0;
  real share = 0;
  for (int i = get_local_id(0); i < max(tile.y, 1); i += TK_BLOCK) {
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
__kernel void spmv_tiled(MATRIX, __global const real* restrict x, __global real* restrict y) {
  __local real products[PRODUCTS];
  multiply_tile(tiles, starts, columns, values, pieces, tile_count, x, y, products,
                (uint)get_group_id(0), false);
}
#endif

#if TK_LONG_ROWS
// One thread for each row that is longer than a tile: row, first piece, pieces.
__kernel void spmv_join(__global const int4* restrict long_rows,
                        __global const real* restrict pieces, int count,
                        __global real* restrict y) {
  const int i = (uint)get_group_id(0) * TK_BLOCK + get_local_id(0);
  if (i >= count) return;
  const int4 row = long_rows[i];
  real sum = 0;
#pragma unroll 8
  for (int k = 0; k < row.z; ++k) sum += pieces[row.y + k];
  y[row.x] = sum;
}
#endif

#endif

// Conjugate gradients. Twin: kernels_cuda/cg.cu. It is compiled after dot.cl and spmv.cl.

// The places of the scalars on the device, as in workloads/sparse/cg_solver.hpp.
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

// Three kernels an iteration. Each leaves one partial sum a block, and every block of the next adds
// them up for itself, so a dot product takes no launch of its own.

#define EACH(i, n)                                                                         \
  for (unsigned i = (uint)get_group_id(0) * TK_BLOCK + get_local_id(0); i < (unsigned)(n); \
       i += (uint)get_num_groups(0) * TK_BLOCK)

// The partial sums of r . z, and after them those of r . r.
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

// q = A p, and p . q
__kernel void cg_product(MATRIX, __global const real* restrict p, __global real* restrict q,
                         __global real* restrict pq_parts) {
  __local real scratch[SCRATCH];
#if TK_SLICED
  real pq = 0;
  EACH(row, rows) {
    const real sum = sliced_row(starts, bases, offsets, values, rows, p, row);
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

// r -= alpha q, and r . z
__kernel void cg_residual(__global const real* restrict q, __global const real* restrict d,
                          __global real* restrict r, __global const real* restrict pq_parts,
                          int pq_count, __global real* restrict rz_parts, __global real* s, int n) {
  __local real scratch[SCRATCH];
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
  if (get_group_id(0) == 0 && get_local_id(0) == 0) {
    s[ALPHA] = alpha;
    s[RZ_OLD] = rz_old;
    if (rz_old != 0) s[COUNT] += 1;
  }
}

// x += alpha p, and p = z + beta p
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
