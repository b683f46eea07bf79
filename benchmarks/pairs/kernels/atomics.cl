// These sums are atomic, so their order changes from run to run. The twin is atomics.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

#ifdef SINGLE
typedef uint bits;
#define AS_BITS as_uint
#define AS_REAL as_float
#define EXCHANGE_IF atomic_cmpxchg
#else
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef ulong bits;
#define AS_BITS as_ulong
#define AS_REAL as_double
#define EXCHANGE_IF atom_cmpxchg
#endif

// OpenCL 1.2 has no atomic addition of reals.
static void add_atomically(__global real* sum, real term) {
  volatile __global bits* cell = (volatile __global bits*)sum;
  bits seen = *cell;
  bits expected;
  do {
    expected = seen;
    seen = EXCHANGE_IF(cell, expected, AS_BITS(AS_REAL(expected) + term));
  } while (seen != expected);
}

__kernel void deposit(__global const int* cells, __global const real* offsets,
                      __global const real* charges, __global real* nodes, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const real upper = charges[i] * offsets[i];
  add_atomically(nodes + cells[i], charges[i] - upper);
  add_atomically(nodes + cells[i] + 1, upper);
}

// Each work-item adds up its share first, so that few additions are atomic.
__kernel void kinetic_energy(__global const real* masses, __global const real* speeds,
                             __global real* total, int n) {
  real own = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    own += masses[i] * (speeds[i] * speeds[i]);
  add_atomically(total, own / 2);
}
