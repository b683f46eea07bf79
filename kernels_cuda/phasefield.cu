// The phase phi and the solute c of a growing crystal. Twin: kernels_cl/phasefield.cl.
//
// A field is nz planes of ny rows. A row holds NX cells of phi, and then those of c. A launch
// updates the rows [y0, y1) of the planes [z0, z1). An index outside the field is clamped.

typedef TK_REAL real;
#define NX TK_NX
#define ROW (2 * NX)

#if TK_TUNED && TK_F32
// One instruction, within an ulp. No divisor here is under 1e-20, so none is denormal.
__device__ inline real inverse(real x) {
  real result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}
#else
__device__ inline real inverse(real x) { return 1 / x; }
#endif

// The solute in the liquid. `rejected` is 1 - k.
__device__ inline real liquid(real phi, real c, real rejected) {
  return c * inverse(1 - rejected * phi);
}

// The flux of phi through a face. g is the difference across it; u and v are four times the
// gradient along it.
__device__ inline real phase_flux(real g, real u, real v, real gamma) {
  const real across = 16 * g * g;
  const real scale = inverse(across + (u * u + (v * v + (real)16e-20f)));
  const real n1 = across * scale;
  const real n2 = u * u * scale;
  const real n3 = v * v * scale;
  const real s = n1 * n1 + n2 * n2 + n3 * n3;
  const real alpha = (1 - 3 * gamma) + (4 * gamma) * s;
  return alpha * g * (alpha + (16 * gamma) * (n1 - s));
}

// The flux of c, from the sum of phi and the difference of the liquid's solute across a face.
__device__ inline real solute_flux(real phis, real difference, real d_liquid, real d_solid) {
  return (d_liquid + ((real)0.5f * (d_solid - d_liquid)) * phis) * difference;
}

// What the undercooling and the double well add to phi.
__device__ inline real reaction(real phi, real c_liquid, real drive, real slope, real well) {
  const real w = phi * (1 - phi);
  return w * (30 * w * (drive + slope * c_liquid) - (2 * well) * (1 - 2 * phi));
}

#if !TK_TUNED

// The flux through the face between f[low] and f[high]. u and v step along it, down and up.
__device__ inline real face(const real* f, int low, int high, int u_down, int u_up, int v_down,
                            int v_up, real gamma) {
  const real* a = f + low;
  const real* b = f + high;
  return phase_flux(*b - *a, (a[u_up] - a[u_down]) + (b[u_up] - b[u_down]),
                    (a[v_up] - a[v_down]) + (b[v_up] - b[v_down]), gamma);
}

// One thread a cell, which works out all six of its faces.
extern "C" __global__ void phasefield_step(const real* from, real* to, int ny, int nz, int y0,
                                           int y1, int z0, int z1, real stiffness, real well,
                                           real drive, real slope, real d_liquid, real d_solid,
                                           real gamma, real rejected) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = y0 + (int)(blockIdx.y * blockDim.y + threadIdx.y);
  const int z = z0 + (int)(blockIdx.z * blockDim.z + threadIdx.z);
  if (x >= NX || y >= y1 || z >= z1) return;
  const int plane = ny * ROW;
  const long long at = (long long)z * plane + (y * ROW + x);
  const real* f = from + at;
  const int down[3] = {x > 0 ? -1 : 0, y > 0 ? -ROW : 0, z > 0 ? -plane : 0};
  const int up[3] = {x < NX - 1 ? 1 : 0, y < ny - 1 ? ROW : 0, z < nz - 1 ? plane : 0};
  const real phi = f[0];
  const real c_liquid = liquid(phi, f[NX], rejected);

  real phase = 0;
  real solute = 0;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    phase += face(f, 0, up[axis], down[u], up[u], down[v], up[v], gamma) -
             face(f, down[axis], 0, down[u], up[u], down[v], up[v], gamma);
    const real* high = f + up[axis];
    const real* low = f + down[axis];
    solute +=
        solute_flux(phi + *high, liquid(*high, high[NX], rejected) - c_liquid, d_liquid, d_solid) -
        solute_flux(*low + phi, c_liquid - liquid(*low, low[NX], rejected), d_liquid, d_solid);
  }
  to[at] = phi + stiffness * phase + reaction(phi, c_liquid, drive, slope, well);
  to[at + NX] = f[NX] + solute;
}

#else

#define ROWS TK_ROWS

// What a thread holds of one plane: its own cells, 1 to ROWS in y and 1 in x, and those around.
typedef struct {
  real phi[ROWS + 2][3];
  real c[ROWS + 2];
  real c_liquid[ROWS + 2];
} Patch;

// `rows` are the places of the middle column in the plane.
__device__ inline Patch patch_of(const real* __restrict__ plane, const int* rows, int west,
                                 int east, real rejected) {
  Patch p;
#pragma unroll
  for (int j = 0; j < ROWS + 2; ++j) {
    const real* f = plane + rows[j];
    p.phi[j][1] = f[0];
    p.phi[j][0] = west ? f[-1] : p.phi[j][1];
    p.phi[j][2] = east ? f[1] : p.phi[j][1];
    p.c[j] = f[NX];
    p.c_liquid[j] = liquid(p.phi[j][1], p.c[j], rejected);
  }
  return p;
}

// Too few warps fit a multiprocessor to hide the wait for memory, and a fourth patch fits no
// registers. It waits in the cache.
__device__ inline void prefetch_patch(const real* plane, const int* rows) {
#pragma unroll
  for (int j = 0; j < ROWS + 2; ++j) {
    asm volatile("prefetch.L1 [%0];" : : "l"(plane + rows[j]));
    asm volatile("prefetch.L1 [%0];" : : "l"(plane + rows[j] + NX));
  }
}

#define ALONG_X(p, j) (p.phi[j][2] - p.phi[j][0])
#define ALONG_Y(p, j, i) (p.phi[j + 1][i] - p.phi[j - 1][i])
#define ALONG_Z(j, i) (above.phi[j][i] - below.phi[j][i])
#define PHASE_Z(a, b, j)                                               \
  phase_flux(b.phi[j][1] - a.phi[j][1], ALONG_X(a, j) + ALONG_X(b, j), \
             ALONG_Y(a, j, 1) + ALONG_Y(b, j, 1), gamma)
#define SOLUTE_Z(a, b, j) \
  solute_flux(a.phi[j][1] + b.phi[j][1], b.c_liquid[j] - a.c_liquid[j], d_liquid, d_solid)

// ROWS cells in y a thread, which marches through TK_PLANES planes with three of them in registers.
// A face in z is worked out once, and so is one in y between the thread's own cells.
extern "C" __global__ void phasefield_step(const real* __restrict__ from, real* __restrict__ to,
                                           int ny, int nz, int y0, int y1, int z0, int z1,
                                           real stiffness, real well, real drive, real slope,
                                           real d_liquid, real d_solid, real gamma, real rejected) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = y0 + (int)(blockIdx.y * blockDim.y + threadIdx.y) * ROWS;
  const int first = z0 + (int)(blockIdx.z * blockDim.z + threadIdx.z) * TK_PLANES;
  if (x >= NX || y >= y1 || first >= z1) return;
  const long long plane = ny * ROW;
  const int west = x > 0;
  const int east = x < NX - 1;
  int rows[ROWS + 2];
#pragma unroll
  for (int j = 0; j < ROWS + 2; ++j) rows[j] = min(max(y + j - 1, 0), ny - 1) * ROW + x;

  Patch below = patch_of(from + max(first - 1, 0) * plane, rows, west, east, rejected);
  Patch own = patch_of(from + first * plane, rows, west, east, rejected);
  real phase_below[ROWS + 1];
  real solute_below[ROWS + 1];
#pragma unroll
  for (int j = 1; j <= ROWS; ++j) {
    phase_below[j] = PHASE_Z(below, own, j);
    solute_below[j] = SOLUTE_Z(below, own, j);
  }

  const int end = min(first + TK_PLANES, z1);
  for (int z = first; z < end; ++z) {
    real c_beside[ROWS + 1][3];
#pragma unroll
    for (int j = 1; j <= ROWS; ++j) {
      const real* c = from + z * plane + rows[j] + NX;
      c_beside[j][0] = west ? c[-1] : own.c[j];
      c_beside[j][2] = east ? c[1] : own.c[j];
    }
    const Patch above = patch_of(from + min(z + 1, nz - 1) * plane, rows, west, east, rejected);
    prefetch_patch(from + min(z + 2, nz - 1) * plane, rows);
    // Face j lies between the rows j and j + 1.
    real phase_y[ROWS + 1];
    real solute_y[ROWS + 1];
#pragma unroll
    for (int j = 0; j <= ROWS; ++j) {
      phase_y[j] = phase_flux(own.phi[j + 1][1] - own.phi[j][1], ALONG_Z(j, 1) + ALONG_Z(j + 1, 1),
                              ALONG_X(own, j) + ALONG_X(own, j + 1), gamma);
      solute_y[j] = solute_flux(own.phi[j][1] + own.phi[j + 1][1],
                                own.c_liquid[j + 1] - own.c_liquid[j], d_liquid, d_solid);
    }
#pragma unroll
    for (int j = 1; j <= ROWS; ++j) {
      const real phi = own.phi[j][1];
      const real phase_above = PHASE_Z(own, above, j);
      const real solute_above = SOLUTE_Z(own, above, j);
      real phase = (phase_y[j] - phase_y[j - 1]) + (phase_above - phase_below[j]);
      real solute = (solute_y[j] - solute_y[j - 1]) + (solute_above - solute_below[j]);
      phase_below[j] = phase_above;
      solute_below[j] = solute_above;
      // Both faces in x are taken from the cell outwards, which turns the lower one's sign.
#pragma unroll
      for (int i = 0; i <= 2; i += 2) {
        const real other = own.phi[j][i];
        phase += phase_flux(other - phi, ALONG_Y(own, j, i) + ALONG_Y(own, j, 1),
                            ALONG_Z(j, i) + ALONG_Z(j, 1), gamma);
        solute +=
            solute_flux(other + phi, liquid(other, c_beside[j][i], rejected) - own.c_liquid[j],
                        d_liquid, d_solid);
      }
      if (y + j <= y1) {
        real* next = to + z * plane + rows[j];
        next[0] = phi + stiffness * phase + reaction(phi, own.c_liquid[j], drive, slope, well);
        next[NX] = own.c[j] + solute;
      }
    }
    below = own;
    own = above;
  }
}

#endif
