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

#else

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

#endif
