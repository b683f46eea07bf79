// Two-dimensional FDTD (TM mode) with first-order Mur boundaries. Twin: kernels_cuda/fdtd.cu.
//
// The grid is TK_SIZE x TK_SIZE cells, boundary included, row after row. dx = dy = c = 1 and
// dt = 1/2. hx[j][i] lies at (i, j + 1/2), and hy[j][i] at (i + 1/2, j).

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef TK_REAL real;
#if TK_INDEX64
typedef long index_t;
#else
typedef int index_t;
#endif

#define L ((index_t)TK_SIZE)
#define HALF ((real)0.5)
// (c dt - d) / (c dt + d), with d = 1 on an edge and sqrt(2) in a corner.
#define MUR_EDGE ((real)(-1.0 / 3.0))
#define MUR_CORNER ((real) - 0.47759225007251711)
#define IN __global const real* restrict
#define OUT __global real* restrict

static inline index_t global_x(void) { return (index_t)get_global_id(0); }
static inline index_t global_y(void) { return (index_t)get_global_id(1); }

// The nearest coordinate that is not on the boundary.
static inline index_t inward(index_t i) { return i == 0 ? 1 : i == L - 1 ? L - 2 : i; }

static inline real next_ez(real ez, real dx_hy, real dy_hx) {
#if TK_FACTORED
  return ez + HALF * (dx_hy - dy_hx);
#else
  return ez + HALF * dx_hy - HALF * dy_hx;
#endif
}

#if !TK_TUNED
// A time step is fdtd_h, fdtd_mur and fdtd_ez, in that order and in place.

__kernel void fdtd_h(__global const real* ez, __global real* hx, __global real* hy) {
  const index_t i = global_x();
  const index_t j = global_y();
  if (i >= L || j >= L) return;
  const index_t c = j * L + i;
  const real centre = ez[c];
  if (j < L - 1) hx[c] -= HALF * (ez[c + L] - centre);
  if (i < L - 1) hy[c] += HALF * (ez[c + 1] - centre);
}

// One thread a boundary cell. It runs while the interior still holds the old Ez, and works out
// its inward neighbour's new value itself, so no copy of the old field is kept.
__kernel void fdtd_mur(__global real* ez, __global const real* hx, __global const real* hy) {
  const index_t t = global_x();
  if (t >= 4 * (L - 1)) return;
  const index_t side = t / (L - 1);
  const index_t k = t % (L - 1);
  const index_t i = side == 0 ? k : side == 1 ? L - 1 : side == 2 ? L - 1 - k : 0;
  const index_t j = side == 0 ? 0 : side == 1 ? k : side == 2 ? L - 1 : L - 1 - k;
  const index_t b = j * L + i;
  const index_t n = inward(j) * L + inward(i);
  const real neighbour = next_ez(ez[n], hy[n] - hy[n - 1], hx[n] - hx[n - L]);
  ez[b] = ez[n] + (k == 0 ? MUR_CORNER : MUR_EDGE) * (neighbour - ez[b]);
}

__kernel void fdtd_ez(__global real* ez, __global const real* hx, __global const real* hy) {
  const index_t i = global_x() + 1;
  const index_t j = global_y() + 1;
#if (TK_SIZE - 2) % TK_BLOCK_X != 0 || (TK_SIZE - 2) % TK_BLOCK_Y != 0
  if (i >= L - 1 || j >= L - 1) return;
#endif
  const index_t c = j * L + i;
  ez[c] = next_ez(ez[c], hy[c] - hy[c - 1], hx[c] - hx[c - L]);
}

#elif TK_FUSE == 1
// A time step is one pass from one set of fields to another: three values read and three
// written a cell. A thread works out its neighbours' new H again instead of waiting for it.

static inline real new_hx(IN ez, IN hx, index_t c) { return hx[c] - HALF * (ez[c + L] - ez[c]); }

static inline real new_hy(IN ez, IN hy, index_t c) { return hy[c] + HALF * (ez[c + 1] - ez[c]); }

static inline real new_ez(IN ez, IN hx, IN hy, index_t c) {
  return next_ez(ez[c], new_hy(ez, hy, c) - new_hy(ez, hy, c - 1),
                 new_hx(ez, hx, c) - new_hx(ez, hx, c - L));
}

// Each thread takes TK_ROWS cells of one column.
__kernel __attribute__((reqd_work_group_size(TK_BLOCK_X, TK_BLOCK_Y, 1))) void fdtd_step(
    IN ez, IN hx, IN hy, OUT ez_out, OUT hx_out, OUT hy_out) {
  const index_t i = global_x();
  const index_t first = global_y() * TK_ROWS;
  if (i >= L || first >= L) return;

  // Away from the boundary nothing branches, and all loads are issued before the first store.
  if (i > 0 && i < L - 1 && first > 0 && first + TK_ROWS < L) {
    real e[TK_ROWS], x[TK_ROWS], y[TK_ROWS];
#pragma unroll
    for (int r = 0; r < TK_ROWS; ++r) {
      const index_t c = first * L + i + r * L;
      e[r] = new_ez(ez, hx, hy, c);
      x[r] = new_hx(ez, hx, c);
      y[r] = new_hy(ez, hy, c);
    }
#pragma unroll
    for (int r = 0; r < TK_ROWS; ++r) {
      const index_t c = first * L + i + r * L;
      ez_out[c] = e[r];
      hx_out[c] = x[r];
      hy_out[c] = y[r];
    }
    return;
  }

#pragma unroll 1
  for (index_t j = first; j < first + TK_ROWS && j < L; ++j) {
    const index_t c = j * L + i;
    const index_t n = inward(j) * L + inward(i);
    const real inner = new_ez(ez, hx, hy, n);
    const real mur = inward(i) != i && inward(j) != j ? MUR_CORNER : MUR_EDGE;
    const real e = n == c ? inner : ez[n] + mur * (inner - ez[c]);
    const real x = j < L - 1 ? new_hx(ez, hx, c) : hx[c];
    const real y = i < L - 1 ? new_hy(ez, hy, c) : hy[c];
    ez_out[c] = e;
    hx_out[c] = x;
    hy_out[c] = y;
  }
}

#else
// TK_FUSE time steps are one pass. A block keeps a tile of the fields in registers, TK_ROWS cells
// of a column a thread, and shares Ez. Each step spoils one more ring of the tile, so tiles
// overlap.

#define TILE_X TK_BLOCK_X
#define TILE_Y (TK_BLOCK_Y * TK_ROWS)
#define KEPT_X (TILE_X - 2 * TK_FUSE)
#define KEPT_Y (TILE_Y - 2 * TK_FUSE)

static inline index_t on_grid(index_t i) { return i < 0 ? 0 : i < L ? i : L - 1; }

// A boundary cell needs its inward neighbour unspoilt, so no tile keeps the last line alone.
static inline index_t tile_start(index_t kept) { return (kept < L - 2 ? kept : L - 2) - TK_FUSE; }

__kernel __attribute__((reqd_work_group_size(TK_BLOCK_X, TK_BLOCK_Y, 1))) void fdtd_step(
    IN ez, IN hx, IN hy, OUT ez_out, OUT hx_out, OUT hy_out) {
  __local real tiles[2][TILE_Y * TILE_X];
  const int x = get_local_id(0);
  const int y = (int)get_local_id(1) * TK_ROWS;
  const index_t kept_i = (index_t)get_group_id(0) * KEPT_X;
  const index_t kept_j = (index_t)get_group_id(1) * KEPT_Y;
  const index_t i = tile_start(kept_i) + x;
  const index_t j = tile_start(kept_j) + y;
  // PoCL compiles four times as long where a barrier may be skipped.
  const bool has_boundary =
      !TK_CARD || i - x <= 0 || j - y <= 0 || i - x + TILE_X >= L || j - y + TILE_Y >= L;
  const int own = y * TILE_X + x;
  const int west = x > 0 ? own - 1 : own;
  const int east = x < TILE_X - 1 ? own + 1 : own;
  const int south = y > 0 ? own - TILE_X : own;
  const int north = own + (y + TK_ROWS < TILE_Y ? TK_ROWS : 0) * TILE_X;

  // H is held on all four sides of each cell. Row r lies between h_x[r] and h_x[r + 1].
  real e[TK_ROWS], h_x[TK_ROWS + 1], h_west[TK_ROWS], h_east[TK_ROWS];
  h_x[0] = hx[on_grid(j - 1) * L + on_grid(i)];
#pragma unroll
  for (int r = 0; r < TK_ROWS; ++r) {
    const index_t row = on_grid(j + r) * L;
    e[r] = ez[row + on_grid(i)];
    h_x[r + 1] = hx[row + on_grid(i)];
    h_west[r] = hy[row + on_grid(i - 1)];
    h_east[r] = hy[row + on_grid(i)];
  }
#pragma unroll
  for (int r = 0; r < TK_ROWS; ++r) tiles[0][own + r * TILE_X] = e[r];
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (int step = 0; step < TK_FUSE; ++step) {
    __local const real* old = tiles[step % 2];
    __local real* next = tiles[1 - step % 2];
    h_x[0] -= HALF * (e[0] - old[south]);
#pragma unroll
    for (int r = 0; r < TK_ROWS; ++r) {
      const real above = r + 1 < TK_ROWS ? e[r + 1] : old[north];
      if (j + r < L - 1) h_x[r + 1] -= HALF * (above - e[r]);
      if (i < L - 1) h_east[r] += HALF * (old[east + r * TILE_X] - e[r]);
      h_west[r] += HALF * (e[r] - old[west + r * TILE_X]);
      e[r] = next_ez(e[r], h_east[r] - h_west[r], h_x[r + 1] - h_x[r]);
      next[own + r * TILE_X] = e[r];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!has_boundary) continue;

#pragma unroll
    for (int r = 0; r < TK_ROWS; ++r) {
      const int across = (int)(inward(i) - i);
      const int along = (int)(inward(j + r) - (j + r));
      const bool is_ring = x == 0 || x == TILE_X - 1 || y + r == 0 || y + r == TILE_Y - 1;
      if (is_ring || (across == 0 && along == 0)) continue;
      const int b = own + r * TILE_X;
      const int n = b + along * TILE_X + across;
      e[r] = old[n] + (across != 0 && along != 0 ? MUR_CORNER : MUR_EDGE) * (next[n] - old[b]);
      next[b] = e[r];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  if (i < kept_i || i >= kept_i + KEPT_X || i >= L) return;
#pragma unroll
  for (int r = 0; r < TK_ROWS; ++r) {
    if (j + r < kept_j || j + r >= kept_j + KEPT_Y || j + r >= L) continue;
    const index_t c = (j + r) * L + i;
    ez_out[c] = e[r];
    hx_out[c] = h_x[r + 1];
    hy_out[c] = h_east[r];
  }
}
#endif
