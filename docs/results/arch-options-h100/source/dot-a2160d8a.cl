// The dot product. Twin: kernels_cuda/dot.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

#if !TK_TUNED

// The sum of every thread's value, in sums[0]. A block need not be a power of two.
static inline void add_up(__local real* sums, real value) {
  const int lane = get_local_id(0);
  sums[lane] = value;
  for (int active = TK_BLOCK; active > 1; active = (active + 1) / 2) {
    const int partner = lane + (active + 1) / 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (partner < active) sums[lane] += sums[partner];
  }
}

// One thread an element, and one sum a block.
__kernel void dot_blocks(__global const real* x, __global const real* y, __global real* out,
                         ulong n) {
  __local real sums[TK_BLOCK];
  const size_t i = get_group_id(0) * TK_BLOCK + get_local_id(0);
  add_up(sums, i < n ? x[i] * y[i] : 0);
  if (get_local_id(0) == 0) out[get_group_id(0)] = sums[0];
}

// Launched until one sum is left.
__kernel void dot_sums(__global const real* in, __global real* out, ulong n) {
  __local real sums[TK_BLOCK];
  const size_t i = get_group_id(0) * TK_BLOCK + get_local_id(0);
  add_up(sums, i < n ? in[i] : 0);
  if (get_local_id(0) == 0) out[get_group_id(0)] = sums[0];
}

#else

#define SUMMERS (TK_BLOCK < 16 ? TK_BLOCK : 16)
#define SCRATCH (TK_BLOCK + SUMMERS)

// The sum of every thread's value, for every thread, in two barriers. It may be called again at
// once.
static inline real block_total(__local real* scratch, real value) {
  const int lane = get_local_id(0);
  scratch[lane] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane < SUMMERS) {
    real part = 0;
    for (int i = lane; i < TK_BLOCK; i += SUMMERS) part += scratch[i];
    scratch[TK_BLOCK + lane] = part;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  real total = 0;
  for (int i = 0; i < SUMMERS; ++i) total += scratch[TK_BLOCK + i];
  return total;
}

// The sum of an earlier kernel's partial sums. It is the same, bit for bit, in every block.
static inline real grand_total(__local real* scratch, __global const real* partials, int count) {
  real own = 0;
#pragma unroll 4
  for (int i = get_local_id(0); i < count; i += TK_BLOCK) own += partials[i];
  return block_total(scratch, own);
}

#ifdef TK_UNROLL

// 16 bytes, the widest load.
#if TK_LANES == 4
typedef float4 pack;
static inline real pack_dot(pack a, pack b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
#else
typedef double2 pack;
static inline real pack_dot(pack a, pack b) { return a.x * b.x + a.y * b.y; }
#endif

// A block takes runs of TK_UNROLL packs a thread, whose loads are all in flight together.
__kernel void dot_stream(__global const real* restrict x, __global const real* restrict y,
                         __global real* restrict partials, ulong n) {
  __local real scratch[SCRATCH];
  __global const pack* a = (__global const pack*)x;
  __global const pack* b = (__global const pack*)y;
  const size_t packs = n / TK_LANES;
  const size_t run = TK_BLOCK * TK_UNROLL;
  real own = 0;
  size_t i = (uint)get_group_id(0) * run + get_local_id(0);
  for (; i + (run - TK_BLOCK) < packs; i += (uint)get_num_groups(0) * run) {
#pragma unroll
    for (int k = 0; k < TK_UNROLL; ++k) own += pack_dot(a[i + k * TK_BLOCK], b[i + k * TK_BLOCK]);
  }
  for (; i < packs; i += TK_BLOCK) own += pack_dot(a[i], b[i]);
  if (get_group_id(0) == 0) {
    for (i = packs * TK_LANES + get_local_id(0); i < n; i += TK_BLOCK) own += x[i] * y[i];
  }
  const real total = block_total(scratch, own);
  if (get_local_id(0) == 0) partials[get_group_id(0)] = total;
}

__kernel void dot_finish(__global const real* restrict partials, __global real* restrict out,
                         int count) {
  __local real scratch[SCRATCH];
  const real total = grand_total(scratch, partials, count);
  if (get_local_id(0) == 0) out[0] = total;
}

#endif
#endif
