// Two-dimensional FDTD (TM mode) with first-order Mur boundaries. Twin: kernels_cl/fdtd.cl.
//
// The grid is TK_SIZE x TK_SIZE cells, boundary included, row after row. dx = dy = c = 1 and
// dt = 1/2. hx[j][i] lies at (i, j + 1/2), and hy[j][i] at (i + 1/2, j).

typedef TK_REAL real;
#if TK_INDEX64
typedef long long index_t;
#else
typedef int index_t;
#endif

#define L ((index_t)TK_SIZE)
#define HALF ((real)0.5)
// (c dt - d) / (c dt + d), with d = 1 on an edge and sqrt(2) in a corner.
#define MUR_EDGE ((real)(-1.0 / 3.0))
#define MUR_CORNER ((real) - 0.47759225007251711)

__device__ inline index_t global_x() { return (index_t)blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline index_t global_y() { return (index_t)blockIdx.y * blockDim.y + threadIdx.y; }

// The nearest coordinate that is not on the boundary.
__device__ inline index_t inward(index_t i) { return i == 0 ? 1 : i == L - 1 ? L - 2 : i; }

__device__ inline real next_ez(real ez, real dx_hy, real dy_hx) {
#if TK_FACTORED
  return ez + HALF * (dx_hy - dy_hx);
#else
  return ez + HALF * dx_hy - HALF * dy_hx;
#endif
}

#if !TK_FUSED
// A time step is fdtd_h, fdtd_mur and fdtd_ez, in that order and in place.

extern "C" __global__ void fdtd_h(const real* ez, real* hx, real* hy) {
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
extern "C" __global__ void fdtd_mur(real* ez, const real* hx, const real* hy) {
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

extern "C" __global__ void fdtd_ez(real* ez, const real* hx, const real* hy) {
  const index_t i = global_x() + 1;
  const index_t j = global_y() + 1;
#if (TK_SIZE - 2) % TK_BLOCK_X != 0 || (TK_SIZE - 2) % TK_BLOCK_Y != 0
  if (i >= L - 1 || j >= L - 1) return;
#endif
  const index_t c = j * L + i;
  ez[c] = next_ez(ez[c], hy[c] - hy[c - 1], hx[c] - hx[c - L]);
}

#else
// A time step is one pass from one set of fields to another: three values read and three
// written a cell. A thread works out its neighbours' new H again instead of waiting for it.

#define IN const real* __restrict__
#define OUT real* __restrict__

__device__ inline real new_hx(IN ez, IN hx, index_t c) {
  return hx[c] - HALF * (ez[c + L] - ez[c]);
}

__device__ inline real new_hy(IN ez, IN hy, index_t c) {
  return hy[c] + HALF * (ez[c + 1] - ez[c]);
}

__device__ inline real new_ez(IN ez, IN hx, IN hy, index_t c) {
  return next_ez(ez[c], new_hy(ez, hy, c) - new_hy(ez, hy, c - 1),
                 new_hx(ez, hx, c) - new_hx(ez, hx, c - L));
}

// Each thread takes TK_ROWS cells of one column.
extern "C" __global__ void __launch_bounds__(TK_BLOCK_X* TK_BLOCK_Y)
    fdtd_step(IN ez, IN hx, IN hy, OUT ez_out, OUT hx_out, OUT hy_out) {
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
#endif
