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

// One thread a cell.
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

// A column of TK_PLANES cells a thread, which is read once and kept in registers. The neighbours in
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

#define TILE_X TK_BLOCK_X
#define TILE_Y (TK_BLOCK_Y * TK_ROWS)

// A closed wall is a mirror, so cells beyond it can be stepped like any others. Their indices run
// up and down again, with a period of 2 n.
static inline int folded(int i, int n) { return min(i, 2 * n - 1 - i); }
static inline int mirrored(int i, int n) {
  return folded((int)((unsigned)(i < 0 ? -1 - i : i) % (2 * n)), n);
}

// TK_FUSE time steps in one pass. A block marches a tile through TK_PLANES planes, with TK_ROWS
// cells in y a thread, and each step trails the one before by a plane. Each also spoils one more
// ring of the tile, so tiles overlap. A required group size would void the host's limit on
// registers.
__kernel void diffusion_step(__global const real* restrict from, __global real* restrict to, int ny,
                             int nz, int y0, int y1, int z0, int z1, real r) {
  __local real tiles[TK_FUSE][TILE_Y * TILE_X];
  const int tile_x = get_local_id(0);
  const int tile_y = (int)get_local_id(1) * TK_ROWS;
  const int x = (int)get_group_id(0) * (TILE_X - 2 * TK_FUSE) - TK_FUSE + tile_x;
  const int y = y0 + (int)get_group_id(1) * (TILE_Y - 2 * TK_FUSE) - TK_FUSE + tile_y;
  const int first = z0 + (int)get_group_id(2) * TK_PLANES;
  const int end = min(first + TK_PLANES, z1);
  const long plane = ny * NX;
  const int cell = tile_y * TILE_X + tile_x;
  const int west = tile_x > 0 ? cell - 1 : cell;
  const int east = tile_x < TILE_X - 1 ? cell + 1 : cell;
  const int south = tile_y > 0 ? cell - TILE_X : cell;
  const int north = cell + (tile_y + TK_ROWS < TILE_Y ? TK_ROWS : 0) * TILE_X;

  int places[TK_ROWS];
  bool is_kept[TK_ROWS];
  real ahead[TK_ROWS];
  real own[TK_FUSE][TK_ROWS] = {{0}};
  real below[TK_FUSE][TK_ROWS] = {{0}};
#pragma unroll
  for (int j = 0; j < TK_ROWS; ++j) {
    places[j] = mirrored(y + j, ny) * NX + mirrored(x, NX);
    is_kept[j] = tile_x >= TK_FUSE && tile_x < TILE_X - TK_FUSE && x < NX &&
                 tile_y + j >= TK_FUSE && tile_y + j < TILE_Y - TK_FUSE && y + j < y1;
    ahead[j] = from[mirrored(first - TK_FUSE, nz) * plane + places[j]];
  }

  // The loop carries its place in that period and in the output. Working them out for each plane
  // is much slower in NVIDIA's OpenCL.
  int turn = (first + TK_FUSE * (2 * nz - 1)) % (2 * nz);
  __global real* kept = to + (first - 2 * TK_FUSE) * plane + (y * NX + x);
#pragma unroll 3
  for (int z = first - TK_FUSE; z < end + TK_FUSE; ++z, kept += plane) {
    turn = turn + 1 < 2 * nz ? turn + 1 : 0;
    __global const real* coming = from + folded(turn, nz) * plane;
    real above[TK_ROWS];
#pragma unroll
    for (int j = 0; j < TK_ROWS; ++j) {
      above[j] = ahead[j];
      ahead[j] = coming[places[j]];
#pragma unroll
      for (int step = 0; step < TK_FUSE; ++step) tiles[step][cell + j * TILE_X] = own[step][j];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int step = 0; step < TK_FUSE; ++step) {
      __local const real* tile = tiles[step];
      real next[TK_ROWS];
#pragma unroll
      for (int j = 0; j < TK_ROWS; ++j) {
        const real along_y = (j > 0 ? own[step][j - 1] : tile[south]) +
                             (j + 1 < TK_ROWS ? own[step][j + 1] : tile[north]);
        next[j] = diffused(own[step][j], tile[west + j * TILE_X] + tile[east + j * TILE_X], along_y,
                           below[step][j] + above[j], r);
      }
#pragma unroll
      for (int j = 0; j < TK_ROWS; ++j) {
        below[step][j] = own[step][j];
        own[step][j] = above[j];
        above[j] = next[j];
      }
    }
#pragma unroll
    for (int j = 0; j < TK_ROWS; ++j) {
      if (is_kept[j] && z - TK_FUSE >= first) kept[j * NX] = above[j];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

#endif

// Rows between a field and a buffer without gaps, which is what a copy takes. These follow a
// stencil's kernels, whose `real` they use. Twin: kernels_cuda/halo.cu.
//
// A row has TK_ROW values, and a block takes one. `rows` lists them, from `first` on.

__kernel void halo_pack(__global const real* field, __global real* packed, __global const int* rows,
                        int first) {
  const int k = get_group_id(0);
  __global const real* from = field + (long)rows[first + k] * TK_ROW;
  __global real* to = packed + (long)k * TK_ROW;
  for (int i = get_local_id(0); i < TK_ROW; i += get_local_size(0)) to[i] = from[i];
}

__kernel void halo_unpack(__global real* field, __global const real* packed,
                          __global const int* rows, int first) {
  const int k = get_group_id(0);
  __global const real* from = packed + (long)k * TK_ROW;
  __global real* to = field + (long)rows[first + k] * TK_ROW;
  for (int i = get_local_id(0); i < TK_ROW; i += get_local_size(0)) to[i] = from[i];
}
