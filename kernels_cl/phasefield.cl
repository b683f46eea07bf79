// The phase phi and the solute c of a growing crystal. Twin: kernels_cuda/phasefield.cu.
//
// A field is nz planes of ny rows. A row holds NX cells of phi, and then those of c. A launch
// updates the rows [y0, y1) of the planes [z0, z1). An index outside the field is clamped.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;
#define NX TK_NX
#define ROW (2 * NX)

#if TK_TUNED && TK_F32 && TK_CARD
// This is one instruction, within an ulp. No divisor here is under 1e-20, so none is denormal.
static inline real inverse(real x) {
  real result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}
#else
static inline real inverse(real x) { return 1 / x; }
#endif

// Gives the solute in the liquid. `rejected` is 1 - k.
static inline real liquid(real phi, real c, real rejected) {
  return c * inverse(1 - rejected * phi);
}

// Gives the flux of phi through a face. g is the difference across it; u and v are four times the
// gradient along it.
static inline real phase_flux(real g, real u, real v, real gamma) {
#if TK_TUNED && TK_F32
  // The normal's three squares add up to 1, so the sum of their squares is 1 - 2 pairs, where
  // `pairs` is the sum of their products. That takes a quarter fewer instructions. A gradient under
  // 1e-10 then counts as lying across the face, which only f64 could tell.
  const real across = 16 * g * g + 16e-20f;
  const real scale = inverse(u * u + (v * v + across));
  const real n1 = across * scale;
  const real along = u * v * scale;
  const real pairs = along * along + (n1 - n1 * n1);
  const real alpha = (1 + gamma) - (8 * gamma) * pairs;
  return alpha * g * ((24 * gamma) * pairs + ((16 * gamma) * n1 + (1 - 15 * gamma)));
#else
  const real across = 16 * g * g;
  const real scale = inverse(across + (u * u + (v * v + (real)16e-20f)));
  const real n1 = across * scale;
  const real n2 = u * u * scale;
  const real n3 = v * v * scale;
  const real s = n1 * n1 + n2 * n2 + n3 * n3;
  const real alpha = (1 - 3 * gamma) + (4 * gamma) * s;
  return alpha * g * (alpha + (16 * gamma) * (n1 - s));
#endif
}

// Gives the flux of c, from the sum of phi and the difference of the liquid's solute across a face.
static inline real solute_flux(real phis, real difference, real d_liquid, real d_solid) {
  return (d_liquid + ((real)0.5f * (d_solid - d_liquid)) * phis) * difference;
}

// Gives what the undercooling and the double well add to phi.
static inline real reaction(real phi, real c_liquid, real drive, real slope, real well) {
  const real w = phi - phi * phi;
  return w * (w * (30 * drive + (30 * slope) * c_liquid) + ((4 * well) * phi - 2 * well));
}

#if !TK_TUNED

// Gives the flux through the face between f[low] and f[high]. u and v step along it, down and up.
static inline real face(__global const real* f, int low, int high, int u_down, int u_up, int v_down,
                        int v_up, real gamma) {
  __global const real* a = f + low;
  __global const real* b = f + high;
  return phase_flux(*b - *a, (a[u_up] - a[u_down]) + (b[u_up] - b[u_down]),
                    (a[v_up] - a[v_down]) + (b[v_up] - b[v_down]), gamma);
}

// Each thread updates one cell, and works out all six of its faces.
__kernel void phasefield_step(__global const real* from, __global real* to, int ny, int nz, int y0,
                              int y1, int z0, int z1, real stiffness, real well, real drive,
                              real slope, real d_liquid, real d_solid, real gamma, real rejected) {
  const int x = get_global_id(0);
  const int y = y0 + (int)get_global_id(1);
  const int z = z0 + (int)get_global_id(2);
  if (x >= NX || y >= y1 || z >= z1) return;
  const int plane = ny * ROW;
  const long at = (long)z * plane + (y * ROW + x);
  __global const real* f = from + at;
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
    __global const real* high = f + up[axis];
    __global const real* low = f + down[axis];
    solute +=
        solute_flux(phi + *high, liquid(*high, high[NX], rejected) - c_liquid, d_liquid, d_solid) -
        solute_flux(*low + phi, c_liquid - liquid(*low, low[NX], rejected), d_liquid, d_solid);
  }
  to[at] = phi + stiffness * phase + reaction(phi, c_liquid, drive, slope, well);
  to[at + NX] = f[NX] + solute;
}

#else

#define COLUMNS TK_COLUMNS
#define ROWS TK_ROWS
#define EACH(i, first, last) _Pragma("unroll") for (int i = first; i <= last; ++i)

// A thread moves RUN cells of a row with one instruction, where rows are aligned for that.
#define RUN (NX % COLUMNS == 0 && 16 % (COLUMNS * sizeof(real)) == 0 ? COLUMNS : 1)
typedef struct __attribute__((aligned(RUN * sizeof(real)))) {
  real cells[RUN];
} Run;

// A Patch is what a thread holds of one plane: its own cells, 1 to ROWS in y and 1 to COLUMNS in x,
// and those around them.
typedef struct {
  real phi[ROWS + 2][COLUMNS + 2];
  real c[ROWS + 2][COLUMNS + 2];
  real c_liquid[ROWS + 2][COLUMNS + 2];
} Patch;

// `from` points at the thread's first cell of a row, which is cell x.
static inline __attribute__((always_inline)) void read_row(real* to,
                                                           __global const real* restrict from,
                                                           int x) {
  Run run;
  EACH(i, 0, COLUMNS - 1) {
    const bool is_inside = NX % COLUMNS == 0 || i == 0 || x + i < NX;
    if (i % RUN == 0 && is_inside) run = *(__global const Run*)(from + i);
    to[i + 1] = run.cells[i % RUN];
  }
  to[0] = x > 0 ? from[-1] : to[1];
  to[COLUMNS + 1] = x + COLUMNS < NX ? from[COLUMNS] : to[COLUMNS];
}

static inline __attribute__((always_inline)) void write_row(__global real* restrict to,
                                                            const real* from, int x) {
  Run run;
  EACH(i, 0, COLUMNS - 1) {
    run.cells[i % RUN] = from[i + 1];
    const bool is_inside = NX % COLUMNS == 0 || x + i < NX;
    if (i % RUN == RUN - 1 && is_inside) *(__global Run*)(to + i / RUN * RUN) = run;
  }
}

// `rows` are the places of the thread's first column in the plane.
static inline __attribute__((always_inline)) Patch patch_of(__global const real* restrict plane,
                                                            const int* rows, int x, real rejected) {
  Patch p;
  EACH(j, 0, ROWS + 1) {
    read_row(p.phi[j], plane + rows[j], x);
    read_row(p.c[j], plane + rows[j] + NX, x);
    EACH(i, 0, COLUMNS + 1) p.c_liquid[j][i] = liquid(p.phi[j][i], p.c[j][i], rejected);
  }
  return p;
}

// Too few warps fit a multiprocessor to hide the wait for memory, and a fourth patch fits no
// registers, so it waits in the cache.
static inline void prefetch_patch(__global const real* plane, const int* rows) {
#if TK_CARD
  EACH(j, 1, ROWS) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(plane + rows[j]));
    asm volatile("prefetch.global.L2 [%0];" : : "l"(plane + rows[j] + NX));
  }
#endif
}

#define ALONG_X(p, j, i) (p.phi[j][i + 1] - p.phi[j][i - 1])
#define ALONG_Y(p, j, i) (p.phi[j + 1][i] - p.phi[j - 1][i])
#define ALONG_Z(j, i) (above.phi[j][i] - below.phi[j][i])

typedef struct {
  real phase;
  real solute;
} Flux;

// These are the fluxes through the face between the cell (j, i) of patch a and (k, l) of patch b.
#define FLUX(a, j, i, b, k, l, u, v)                   \
  {phase_flux(b.phi[k][l] - a.phi[j][i], u, v, gamma), \
   solute_flux(a.phi[j][i] + b.phi[k][l], b.c_liquid[k][l] - a.c_liquid[j][i], d_liquid, d_solid)}
#define FLUX_X(j, i)                                                          \
  FLUX(own, j, i, own, j, i + 1, ALONG_Y(own, j, i) + ALONG_Y(own, j, i + 1), \
       ALONG_Z(j, i) + ALONG_Z(j, i + 1))
#define FLUX_Y(j, i)                                                \
  FLUX(own, j, i, own, j + 1, i, ALONG_Z(j, i) + ALONG_Z(j + 1, i), \
       ALONG_X(own, j, i) + ALONG_X(own, j + 1, i))
#define FLUX_Z(a, b, j, i) \
  FLUX(a, j, i, b, j, i, ALONG_X(a, j, i) + ALONG_X(b, j, i), ALONG_Y(a, j, i) + ALONG_Y(b, j, i))

// A thread takes COLUMNS by ROWS cells, and marches through TK_PLANES planes with three of them in
// registers. A face in z is worked out once, and so is one between the thread's own cells.
__kernel void phasefield_step(__global const real* restrict from, __global real* restrict to,
                              int ny, int nz, int y0, int y1, int z0, int z1, real stiffness,
                              real well, real drive, real slope, real d_liquid, real d_solid,
                              real gamma, real rejected) {
  const int x = (int)get_global_id(0) * COLUMNS;
  const int y = y0 + (int)get_global_id(1) * ROWS;
  const int first = z0 + (int)get_global_id(2) * TK_PLANES;
  if (x >= NX || y >= y1 || first >= z1) return;
  const long plane = ny * ROW;
  int rows[ROWS + 2];
  EACH(j, 0, ROWS + 1) rows[j] = min(max(y + j - 1, 0), ny - 1) * ROW + x;

  Patch below = patch_of(from + max(first - 1, 0) * plane, rows, x, rejected);
  Patch own = patch_of(from + first * plane, rows, x, rejected);
  Flux bottom[ROWS + 1][COLUMNS + 1];
  EACH(j, 1, ROWS) EACH(i, 1, COLUMNS) {
    const Flux flux = FLUX_Z(below, own, j, i);
    bottom[j][i] = flux;
  }

  const int end = min(first + TK_PLANES, z1);
#pragma unroll 2
  for (int z = first; z < end; ++z) {
    const Patch above = patch_of(from + min(z + 1, nz - 1) * plane, rows, x, rejected);
    prefetch_patch(from + min(z + 4, nz - 1) * plane, rows);
    Flux south[COLUMNS + 1];
    EACH(i, 1, COLUMNS) {
      const Flux flux = FLUX_Y(0, i);
      south[i] = flux;
    }
    EACH(j, 1, ROWS) {
      real next_phi[COLUMNS + 1];
      real next_c[COLUMNS + 1];
      Flux west = FLUX_X(j, 0);
      EACH(i, 1, COLUMNS) {
        const Flux east = FLUX_X(j, i);
        const Flux north = FLUX_Y(j, i);
        const Flux top = FLUX_Z(own, above, j, i);
#define NET(part) \
  ((east.part - west.part) + (north.part - south[i].part) + (top.part - bottom[j][i].part))
        const real phi = own.phi[j][i];
        next_phi[i] =
            phi + stiffness * NET(phase) + reaction(phi, own.c_liquid[j][i], drive, slope, well);
        next_c[i] = own.c[j][i] + NET(solute);
        west = east;
        south[i] = north;
        bottom[j][i] = top;
      }
      if (y + j <= y1) {
        write_row(to + z * plane + rows[j], next_phi, x);
        write_row(to + z * plane + rows[j] + NX, next_c, x);
      }
    }
    below = own;
    own = above;
  }
}

#endif
