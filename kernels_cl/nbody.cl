// Gravity between all pairs of bodies, softened, with G = 1. Twin: kernels_cuda/nbody.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;
// A position has its body's mass in w.
typedef TK_REAL4 real4;

static inline real4 zeros() { return (real4)(0); }

#if !TK_TUNED
static inline real inverse_root(real x) { return 1 / sqrt(x); }
#elif TK_F32 && TK_CARD
// The softening keeps x far from the denormals, whose handling costs rsqrt three instructions.
static inline real inverse_root(real x) {
  real root;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
  return root;
}
#else
static inline real inverse_root(real x) { return rsqrt(x); }
#endif

// A body pulls on itself with no force, and so does the massless padding of a tile.
static inline real4 add_pull(real4 sum, real4 own, real4 other, real softening_squared) {
  const real dx = other.x - own.x;
  const real dy = other.y - own.y;
  const real dz = other.z - own.z;
  const real inverse = inverse_root(softening_squared + dx * dx + dy * dy + dz * dz);
  // Of the three orders, this one leaves ptxas the best registers for an H100, by up to 5%.
  const real strength = inverse * inverse * other.w * inverse;
  sum.x += strength * dx;
  sum.y += strength * dy;
  sum.z += strength * dz;
  return sum;
}

#if !TK_TUNED

// Each thread takes one body. The others pass through shared memory, a block's worth at a time.
__kernel void nbody_forces(__global const real4* positions, __global real4* pulls, int n,
                           real softening_squared) {
  __local real4 tile[TK_BLOCK];
  const int lane = get_local_id(0);
  const int i = get_global_id(0);
  const real4 own = i < n ? positions[i] : zeros();
  real4 sum = zeros();
  for (int first = 0; first < n; first += TK_BLOCK) {
    tile[lane] = first + lane < n ? positions[first + lane] : zeros();
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < TK_BLOCK; ++j) sum = add_pull(sum, own, tile[j], softening_squared);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (i < n) pulls[i] = sum;
}

#else

// A vector lands in consecutive registers, whose banks alternate. In the tile the mass comes first,
// so that two bodies' x lie in different banks, and a subtraction reads both in one cycle.
static inline real4 shifted(real4 body) {
  const real4 to = {body.w, body.x, body.y, body.z};
  return to;
}
static inline real4 shifted_back(real4 body) { return shifted(shifted(shifted(body))); }

// Each thread takes TK_BODIES bodies, which share each load. The grid's y divides the others into
// slices, so that there are always blocks enough to fill the device to the end.
__kernel void nbody_forces(__global const real4* restrict positions, __global real4* restrict pulls,
                           int n, real softening_squared) {
  __local real4 tile[TK_BLOCK];
  const int lane = get_local_id(0);
  const int slice = get_group_id(1);
  const int i = (int)get_group_id(0) * TK_BLOCK * TK_BODIES + lane;
  real4 own[TK_BODIES];
  real4 sums[TK_BODIES];
#pragma unroll
  for (int k = 0; k < TK_BODIES; ++k) {
    own[k] = positions[min(i + k * TK_BLOCK, n - 1)];
    sums[k] = zeros();
  }
  for (int first = slice * TK_BLOCK; first < n; first += (int)get_num_groups(1) * TK_BLOCK) {
    tile[lane] = first + lane < n ? shifted(positions[first + lane]) : zeros();
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 16
    for (int j = 0; j < TK_BLOCK; ++j) {
      const real4 other = shifted_back(tile[j]);
#pragma unroll
      for (int k = 0; k < TK_BODIES; ++k)
        sums[k] = add_pull(sums[k], own[k], other, softening_squared);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (int k = 0; k < TK_BODIES; ++k) {
    if (i + k * TK_BLOCK < n) pulls[(size_t)slice * n + i + k * TK_BLOCK] = sums[k];
  }
}

#endif

// Leapfrog: the velocities are half a step behind the positions.
__kernel void nbody_advance(__global real4* positions, __global real4* velocities,
                            __global const real4* pulls, int n, int slices, real step) {
  const int i = get_global_id(0);
  if (i >= n) return;
  real4 pull = zeros();
  for (int slice = 0; slice < slices; ++slice) {
    const real4 part = pulls[(size_t)slice * n + i];
    pull.x += part.x;
    pull.y += part.y;
    pull.z += part.z;
  }
  real4 velocity = velocities[i];
  velocity.x += step * pull.x;
  velocity.y += step * pull.y;
  velocity.z += step * pull.z;
  real4 position = positions[i];
  position.x += step * velocity.x;
  position.y += step * velocity.y;
  position.z += step * velocity.z;
  velocities[i] = velocity;
  positions[i] = position;
}
