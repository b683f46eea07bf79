// Diffusion by the seven-point stencil, between closed walls. Twin: kernels_cuda/diffusion.cu.
//
// A field is nz planes of ny rows of NX cells. A launch updates the rows [y0, y1) of the planes
// [z0, z1). An index outside the field is clamped.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;
#define NX TK_NX

// The weights sum to one whatever r rounds to.
static inline real diffused(real own, real along_x, real along_y, real along_z, real r) {
  return own + r * (along_x + along_y + along_z - 6 * own);
}

#if !TK_TUNED

// Each thread updates one cell.
__kernel void diffusion_step(__global const real* from, __global real* to, int ny, int nz, int y0,
                             int y1, int z0, int z1, real r) {
  const int x = get_global_id(0);
  const int y = y0 + (int)get_global_id(1);
  const int z = z0 + (int)get_global_id(2);
  if (x >= NX || y >= y1 || z >= z1) return;
  const int plane = ny * NX;
  const long at = (long)z * plane + (y * NX + x);
  __global const real* f = from + at;
  to[at] = diffused(f[0], f[x > 0 ? -1 : 0] + f[x < NX - 1 ? 1 : 0],
                    f[y > 0 ? -NX : 0] + f[y < ny - 1 ? NX : 0],
                    f[z > 0 ? -plane : 0] + f[z < nz - 1 ? plane : 0], r);
}

#elif TK_FUSE == 1

// Each thread reads a column of TK_PLANES cells once, and keeps it in registers. The neighbours in
// x and y are other threads' columns, and so in the cache.
__kernel void diffusion_step(__global const real* restrict from, __global real* restrict to, int ny,
                             int nz, int y0, int y1, int z0, int z1, real r) {
  const int x = get_global_id(0);
  const int y = y0 + (int)get_global_id(1);
  const int first = z0 + (int)get_global_id(2) * TK_PLANES;
  if (x >= NX || y >= y1 || first >= z1) return;
  const int plane = ny * NX;
  const int west = x > 0 ? -1 : 0;
  const int east = x < NX - 1 ? 1 : 0;
  const int south = y > 0 ? -NX : 0;
  const int north = y < ny - 1 ? NX : 0;
  const long at = (long)first * plane + (y * NX + x);
  __global const real* f = from + at;
  __global real* next = to + at;

  if (first + TK_PLANES > z1) {
    for (int z = first; z < z1; ++z, f += plane, next += plane) {
      *next = diffused(f[0], f[west] + f[east], f[south] + f[north],
                       f[z > 0 ? -plane : 0] + f[z < nz - 1 ? plane : 0], r);
    }
    return;
  }

  real column[TK_PLANES + 2];
  column[0] = f[first > 0 ? -plane : 0];
#pragma unroll
  for (int k = 0; k < TK_PLANES; ++k) column[k + 1] = f[(long)k * plane];
  column[TK_PLANES + 1] = f[(long)min(TK_PLANES, nz - 1 - first) * plane];
#pragma unroll
  for (int k = 0; k < TK_PLANES; ++k, f += plane, next += plane) {
    *next = diffused(column[k + 1], f[west] + f[east], f[south] + f[north],
                     column[k] + column[k + 2], r);
  }
}

#else

// TK_FUSE time steps are one pass. A block marches a tile through TK_PLANES planes, with TK_COLUMNS
// by TK_ROWS cells a thread, and each step trails the one before by a plane. A cell at the tile's
// edge takes itself for its missing neighbour. That is right at a wall. Elsewhere each step spoils
// one more ring of the tile, so tiles overlap.
#define TILE_X (TK_BLOCK_X * TK_COLUMNS)
#define TILE_Y (TK_BLOCK_Y * TK_ROWS)

// A wide tile is one warp across, and lies inside the grid. Its neighbours in x come by shuffle, so
// only a thread's first and last rows pass through shared memory.
#define IS_WIDE (TK_COLUMNS > 1)
#define SHARED_ROWS (IS_WIDE ? 2 : TK_ROWS)

// A thread moves RUN cells of a row with one instruction, where rows are aligned for that.
#define RUN (NX % TK_COLUMNS == 0 ? TK_COLUMNS : 1)
typedef struct __attribute__((aligned(RUN * sizeof(real)))) {
  real cells[RUN];
} Run;

// A closed wall is a mirror, so cells beyond it can be stepped like any others. Their indices run
// up and down again, with a period of 2 n.
static inline int folded(int i, int n) { return min(i, 2 * n - 1 - i); }
static inline int mirrored(int i, int n) {
  return folded((int)((unsigned)(i < 0 ? -1 - i : i) % (2 * n)), n);
}

// Along one axis, a tile begins at `start`, and keeps the cells [first, end).
typedef struct {
  int start;
  int first;
  int end;
} Span;

static inline Span span_of(int tile, int tiles, int side, int n) {
  const int usual = tile * (side - 2 * TK_FUSE);
  const Span span = {n >= side ? min(usual, n - side) : usual, tile == 0 ? 0 : usual + TK_FUSE,
                     tile == tiles - 1 ? n : usual + side - TK_FUSE};
  return span;
}

#if IS_WIDE
// These give a value of the lane before or after. The first and the last lane get `own`.
#if TK_F32
#define SHUFFLE(way, bound)                                                            \
  asm volatile("{ .reg .pred p; .reg .b32 v; shfl.sync." way ".b32 v|p, %1, 1, " bound \
               ", -1; @p mov.b32 %0, v; }"                                             \
               : "+f"(own)                                                             \
               : "f"(value))
#else
#define SHUFFLE(way, bound)                                                           \
  asm volatile("{ .reg .pred p; .reg .b32 l, h; mov.b64 {l, h}, %1; shfl.sync." way   \
               ".b32 l|p, l, 1, " bound ", -1; shfl.sync." way ".b32 h, h, 1, " bound \
               ", -1; @p mov.b64 %0, {l, h}; }"                                       \
               : "+d"(own)                                                            \
               : "d"(value))
#endif
static inline real from_west(real value, real own) {
  SHUFFLE("up", "0");
  return own;
}
static inline real from_east(real value, real own) {
  SHUFFLE("down", "31");
  return own;
}
#define ROW_IN(plane, j) (plane + corner + j * NX)
#define WEST(j) from_west(own[step][j][TK_COLUMNS - 1], own[step][j][0])
#define EAST(j) from_east(own[step][j][0], own[step][j][TK_COLUMNS - 1])
#else
#define ROW_IN(plane, j) (plane + places[j])
#define WEST(j) tile[cell + j * TILE_X - (tile_x > 0)]
#define EAST(j) tile[cell + j * TILE_X + (tile_x < TILE_X - 1)]
#endif

#define EACH_CELL(j, i)                               \
  _Pragma("unroll") for (int j = 0; j < TK_ROWS; ++j) \
      _Pragma("unroll") for (int i = 0; i < TK_COLUMNS; ++i)

// A required group size would void the host's limit on registers.
__kernel void diffusion_step(__global const real* restrict from, __global real* restrict to, int ny,
                             int nz, int y0, int y1, int z0, int z1, real r) {
  __local real tiles[TK_FUSE][TK_BLOCK_Y * SHARED_ROWS * TILE_X] __attribute__((aligned(16)));
  const Span across = span_of(get_group_id(0), get_num_groups(0), TILE_X, NX);
  const Span along = span_of(get_group_id(1), get_num_groups(1), TILE_Y, ny);
  const int tile_x = (int)get_local_id(0) * TK_COLUMNS;
  const int band = get_local_id(1);
  const int x = across.start + tile_x;
  const int y = along.start + band * TK_ROWS;
  const unsigned corner = y * NX + x;
  const int first = z0 + (int)get_group_id(2) * TK_PLANES;
  const int end = min(first + TK_PLANES, z1);
  const long plane = ny * NX;
  const int cell = band * SHARED_ROWS * TILE_X + tile_x;
  const int south = band > 0 ? cell - TILE_X : cell;
  const int north = cell + (band < TK_BLOCK_Y - 1 ? SHARED_ROWS : SHARED_ROWS - 1) * TILE_X;

  int places[TK_ROWS];
  Run ahead[TK_ROWS][TK_COLUMNS / RUN];
  real own[TK_FUSE][TK_ROWS][TK_COLUMNS] = {{{0}}};
  real below[TK_FUSE][TK_ROWS][TK_COLUMNS] = {{{0}}};
  EACH_CELL(j, i) {
    places[j] = mirrored(y + j, ny) * NX + mirrored(x, NX);
    ahead[j][i / RUN].cells[i % RUN] = ROW_IN(from + mirrored(first - TK_FUSE, nz) * plane, j)[i];
  }

  // The loop carries its place in that period and in the output. Working them out for each plane
  // is much slower in NVIDIA's OpenCL.
  int turn = (first + TK_FUSE * (2 * nz - 1)) % (2 * nz);
  __global real* kept = to + (first - 2 * TK_FUSE) * plane + corner;
#pragma unroll 3
  for (int z = first - TK_FUSE; z < end + TK_FUSE; ++z, kept += plane) {
    turn = turn + 1 < 2 * nz ? turn + 1 : 0;
    __global const real* coming = from + folded(turn, nz) * plane;
    real above[TK_ROWS][TK_COLUMNS];
    EACH_CELL(j, i) above[j][i] = ahead[j][i / RUN].cells[i % RUN];
    EACH_CELL(j, i) {
      if (i % RUN == 0) ahead[j][i / RUN] = *(__global const Run*)(ROW_IN(coming, j) + i);
#if IS_WIDE
      // A multiprocessor holds too few warps to hide the wait for memory.
      if (i == 0)
        asm volatile(
            "prefetch.global.L2 [%0];" ::"l"(ROW_IN(coming + (turn + 1 < nz ? plane : 0), j)));
#endif
      if (IS_WIDE && j > 0 && j < TK_ROWS - 1) continue;
#pragma unroll
      for (int step = 0; step < TK_FUSE; ++step)
        tiles[step][cell + min(j, SHARED_ROWS - 1) * TILE_X + i] = own[step][j][i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int step = 0; step < TK_FUSE; ++step) {
      __local const real* tile = tiles[step];
      real next[TK_ROWS][TK_COLUMNS];
      EACH_CELL(j, i) {
        const real along_x = (i > 0 ? own[step][j][i - 1] : WEST(j)) +
                             (i + 1 < TK_COLUMNS ? own[step][j][i + 1] : EAST(j));
        const real along_y = (j > 0 ? own[step][j - 1][i] : tile[south + i]) +
                             (j + 1 < TK_ROWS ? own[step][j + 1][i] : tile[north + i]);
        next[j][i] =
            diffused(own[step][j][i], along_x, along_y, below[step][j][i] + above[j][i], r);
      }
      EACH_CELL(j, i) {
        below[step][j][i] = own[step][j][i];
        own[step][j][i] = above[j][i];
        above[j][i] = next[j][i];
      }
    }
    Run run;
    EACH_CELL(j, i) {
      run.cells[i % RUN] = above[j][i];
      const bool is_kept = x + i >= across.first && x + i < across.end && y + j >= along.first &&
                           y + j < along.end && z - TK_FUSE >= first;
      if (i % RUN == RUN - 1 && is_kept) *(__global Run*)(kept + j * NX + i / RUN * RUN) = run;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

#endif
