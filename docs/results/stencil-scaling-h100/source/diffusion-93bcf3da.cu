// Diffusion by the seven-point stencil, between closed walls. Twin: kernels_cl/diffusion.cl.
//
// A field is nz planes of ny rows of NX cells. A launch updates the rows [y0, y1) of the planes
// [z0, z1). An index outside the field is clamped.

typedef TK_REAL real;
#define NX TK_NX

// The weights sum to one whatever r rounds to.
__device__ inline real diffused(real own, real along_x, real along_y, real along_z, real r) {
  return own + r * (along_x + along_y + along_z - 6 * own);
}

#if !TK_TUNED

// One thread a cell.
extern "C" __global__ void diffusion_step(const real* from, real* to, int ny, int nz, int y0,
                                          int y1, int z0, int z1, real r) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = y0 + (int)(blockIdx.y * blockDim.y + threadIdx.y);
  const int z = z0 + (int)(blockIdx.z * blockDim.z + threadIdx.z);
  if (x >= NX || y >= y1 || z >= z1) return;
  const int plane = ny * NX;
  const long long at = (long long)z * plane + (y * NX + x);
  const real* f = from + at;
  to[at] = diffused(f[0], f[x > 0 ? -1 : 0] + f[x < NX - 1 ? 1 : 0],
                    f[y > 0 ? -NX : 0] + f[y < ny - 1 ? NX : 0],
                    f[z > 0 ? -plane : 0] + f[z < nz - 1 ? plane : 0], r);
}

#elif TK_FUSE == 1

// A column of TK_PLANES cells a thread, which is read once and kept in registers. The neighbours in
// x and y are other threads' columns, and so in the cache.
extern "C" __global__ void diffusion_step(const real* __restrict__ from, real* __restrict__ to,
                                          int ny, int nz, int y0, int y1, int z0, int z1, real r) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = y0 + (int)(blockIdx.y * blockDim.y + threadIdx.y);
  const int first = z0 + (int)(blockIdx.z * blockDim.z + threadIdx.z) * TK_PLANES;
  if (x >= NX || y >= y1 || first >= z1) return;
  const int plane = ny * NX;
  const int west = x > 0 ? -1 : 0;
  const int east = x < NX - 1 ? 1 : 0;
  const int south = y > 0 ? -NX : 0;
  const int north = y < ny - 1 ? NX : 0;
  const long long at = (long long)first * plane + (y * NX + x);
  const real* f = from + at;
  real* next = to + at;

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
  for (int k = 0; k < TK_PLANES; ++k) column[k + 1] = f[(long long)k * plane];
  column[TK_PLANES + 1] = f[(long long)min(TK_PLANES, nz - 1 - first) * plane];
#pragma unroll
  for (int k = 0; k < TK_PLANES; ++k, f += plane, next += plane) {
    *next = diffused(column[k + 1], f[west] + f[east], f[south] + f[north],
                     column[k] + column[k + 2], r);
  }
}

#else

#define THREADS (TK_BLOCK_X * TK_BLOCK_Y)
#define TILE_X TK_BLOCK_X
#define TILE_Y (TK_BLOCK_Y * TK_ROWS)

// A closed wall is a mirror, so cells beyond it can be stepped like any others. Their indices run
// up and down again, with a period of 2 n.
__device__ inline int folded(int i, int n) { return min(i, 2 * n - 1 - i); }
__device__ inline int mirrored(int i, int n) {
  return folded((int)((unsigned)(i < 0 ? -1 - i : i) % (2 * n)), n);
}

// TK_FUSE time steps in one pass. A block marches a tile through TK_PLANES planes, with TK_ROWS
// cells in y a thread, and each step trails the one before by a plane. Each also spoils one more
// ring of the tile, so tiles overlap. The bounds keep two blocks on a multiprocessor, as the
// host's register limit does for OpenCL.
extern "C" __global__ void __launch_bounds__(THREADS, THREADS <= 256 ? 2 : 1)
    diffusion_step(const real* __restrict__ from, real* __restrict__ to, int ny, int nz, int y0,
                   int y1, int z0, int z1, real r) {
  __shared__ real tiles[TK_FUSE][TILE_Y * TILE_X];
  const int tile_x = threadIdx.x;
  const int tile_y = threadIdx.y * TK_ROWS;
  const int x = (int)blockIdx.x * (TILE_X - 2 * TK_FUSE) - TK_FUSE + tile_x;
  const int y = y0 + (int)blockIdx.y * (TILE_Y - 2 * TK_FUSE) - TK_FUSE + tile_y;
  const int first = z0 + (int)blockIdx.z * TK_PLANES;
  const int end = min(first + TK_PLANES, z1);
  const long long plane = ny * NX;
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
  real* kept = to + (first - 2 * TK_FUSE) * plane + (y * NX + x);
#pragma unroll 3
  for (int z = first - TK_FUSE; z < end + TK_FUSE; ++z, kept += plane) {
    turn = turn + 1 < 2 * nz ? turn + 1 : 0;
    const real* coming = from + folded(turn, nz) * plane;
    real above[TK_ROWS];
#pragma unroll
    for (int j = 0; j < TK_ROWS; ++j) {
      above[j] = ahead[j];
      ahead[j] = coming[places[j]];
#pragma unroll
      for (int step = 0; step < TK_FUSE; ++step) tiles[step][cell + j * TILE_X] = own[step][j];
    }
    __syncthreads();
#pragma unroll
    for (int step = 0; step < TK_FUSE; ++step) {
      const real* tile = tiles[step];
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
    __syncthreads();
  }
}

#endif

// Rows between a field and a buffer without gaps, which is what a copy takes. These follow a
// stencil's kernels, whose `real` they use. Twin: kernels_cl/halo.cl.
//
// A row has TK_ROW values, and a block takes one. `rows` lists them, from `first` on.

extern "C" __global__ void halo_pack(const real* field, real* packed, const int* rows, int first) {
  const int k = blockIdx.x;
  const real* from = field + (long long)rows[first + k] * TK_ROW;
  real* to = packed + (long long)k * TK_ROW;
  for (int i = threadIdx.x; i < TK_ROW; i += blockDim.x) to[i] = from[i];
}

extern "C" __global__ void halo_unpack(real* field, const real* packed, const int* rows,
                                       int first) {
  const int k = blockIdx.x;
  const real* from = packed + (long long)k * TK_ROW;
  real* to = field + (long long)rows[first + k] * TK_ROW;
  for (int i = threadIdx.x; i < TK_ROW; i += blockDim.x) to[i] = from[i];
}
