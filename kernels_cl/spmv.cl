// y = A x for a sparse matrix. Twin: kernels_cuda/spmv.cu. workloads/sparse/storage.hpp has the
// formats.

#ifndef TK_IN_CG
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;
#endif

#if !TK_TUNED

// Each thread takes one row of column-major ELL.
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

#elif TK_LANES > 1

// A small matrix cannot fill the device, so its time is the longest chain of loads in one thread.
// TK_LANES threads share a row of CSR, and each loads TK_BATCH entries with no branch between.
__kernel void spmv_lanes(__global const int* restrict starts, __global const int* restrict columns,
                         __global const real* restrict values, int rows,
                         __global const real* restrict x, __global real* restrict y) {
  __local real sums[TK_BLOCK];
  const unsigned thread = get_local_id(0);
  const unsigned row = (uint)get_group_id(0) * (TK_BLOCK / TK_LANES) + thread / TK_LANES;
  const bool has_row = thread < TK_BLOCK / TK_LANES * TK_LANES && row < (unsigned)rows;
  const unsigned end = has_row ? starts[row + 1] : 0;
  real sum = 0;
  for (unsigned first = (has_row ? starts[row] : 0) + thread % TK_LANES; first < end;
       first += TK_LANES * TK_BATCH) {
    real value[TK_BATCH];
    int column[TK_BATCH];
#pragma unroll
    for (int k = 0; k < TK_BATCH; ++k) {
      const unsigned at = min(first + k * TK_LANES, end - 1);
      value[k] = values[at];
      column[k] = columns[at];
    }
#pragma unroll
    for (int k = 0; k < TK_BATCH; ++k)
      sum += (first + k * TK_LANES < end ? value[k] : 0) * x[column[k]];
  }
  sums[thread] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!has_row || thread % TK_LANES != 0) return;
  real other = 0;
#pragma unroll
  for (int lane = 1; lane < TK_LANES; lane += 2) {
    other += sums[thread + lane];
    if (lane + 1 < TK_LANES) sum += sums[thread + lane + 1];
  }
  y[row] = sum + other;
}

#elif TK_SLICED

#if TK_SHORT
typedef unsigned short offset_t;
#else
typedef int offset_t;
#endif

#define MATRIX                                                                       \
  __global const int* restrict starts, __global const int* restrict patterns,        \
      __global const int* restrict bases, __global const offset_t* restrict offsets, \
      __global const real* restrict values, int rows

// A row is read TK_BATCH entries at a time, so that no branch lies between their loads. Past its
// end, it reads its last entry again and drops it.
static inline real sliced_row(MATRIX, __global const real* restrict x, unsigned row) {
  const int end = starts[row / 32 + 1];
  const int to_pattern = patterns[row / 32] - starts[row / 32];
  real sum = 0;
  for (int first = starts[row / 32]; first < end; first += TK_BATCH) {
    real value[TK_BATCH];
    int column[TK_BATCH];
#pragma unroll
    for (int k = 0; k < TK_BATCH; ++k) {
      const int step = min(first + k, end - 1);
      value[k] = values[(size_t)step * 32 + row % 32];
      column[k] = bases[step] + offsets[(size_t)(step + to_pattern) * 32 + row % 32];
    }
#pragma unroll
    for (int k = 0; k < TK_BATCH; ++k) sum += (first + k < end ? value[k] : 0) * x[column[k]];
  }
  return sum;
}

#ifndef TK_IN_CG
__kernel void spmv_sliced(MATRIX, __global const real* restrict x, __global real* restrict y) {
  // In 64 bits this costs NVIDIA's OpenCL eight registers, and so a quarter of the threads.
  const unsigned row = (uint)get_group_id(0) * TK_BLOCK + (uint)get_local_id(0);
  if (row < (unsigned)rows)
    y[row] = sliced_row(starts, patterns, bases, offsets, values, rows, x, row);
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
  // A tile holds its first row, its rows or else minus its piece, its first entry, and its entries.
  const int4 tile = tiles[index];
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
// Each thread adds up one row that is longer than a tile. An item of `long_rows` holds the row, its
// first piece, and its number of pieces.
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
