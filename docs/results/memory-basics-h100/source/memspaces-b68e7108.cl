// Every thread adds up the same values, from one kind of memory. Twin: kernels_cuda/memspaces.cu.
//
// It adds the sum to what a thread at the far end of the grid left in the launch before. `count` is
// TK_VALUES, but hidden from the compiler, which would otherwise keep every kind in registers.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

#define ADD_UP(value_j, count)                             \
  const int i = get_global_id(0);                          \
  real sum = 0;                                            \
  for (int round = 0; round < rounds; ++round) {           \
    UNROLL for (int j = 0; j < count; ++j) sum += value_j; \
  }                                                        \
  if (i < n) next[i] = previous[n - 1 - i] + sum

#define REST __global const real *previous, __global real *next, int n, int count, int rounds

#ifdef TK_REGISTERS
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("unroll 8")
#endif

#if defined(TK_GLOBAL)

__kernel void add_up(__global const real* values, REST) { ADD_UP(values[j], count); }

#elif defined(TK_SHARED)

__kernel void add_up(__global const real* values, REST) {
  __local real staged[TK_VALUES];
  for (int j = get_local_id(0); j < count; j += TK_BLOCK) staged[j] = values[j];
  barrier(CLK_LOCAL_MEM_FENCE);
  ADD_UP(staged[j], count);
}

#elif defined(TK_CONSTANT)

__kernel void add_up(__constant real* constants, REST) { ADD_UP(constants[j], count); }

#elif defined(TK_TEXTURE)

// No texel is a double, so a value travels as words. Not every device has texels of two.
static inline real texel(__read_only image1d_buffer_t values, int j) {
#if TK_F32
  return as_float(read_imageui(values, j).x);
#elif TK_TEXEL_WORDS == 1
  return as_double((uint2)(read_imageui(values, 2 * j).x, read_imageui(values, 2 * j + 1).x));
#else
  return as_double(read_imageui(values, j).xy);
#endif
}

__kernel void add_up(__read_only image1d_buffer_t values, REST) { ADD_UP(texel(values, j), count); }

#elif defined(TK_LOCAL)

// An array that is indexed at run time cannot be registers. It spills to the thread's own part of
// device memory, which CUDA calls local and OpenCL private.
__kernel void add_up(__global const real* values, REST) {
  real own[TK_VALUES];
  for (int j = 0; j < count; ++j) own[j] = values[j];
  ADD_UP(own[j], count);
}

#else

// The same array is registers once every index is a constant.
__kernel void add_up(__global const real* values, REST) {
  real own[TK_VALUES];
  UNROLL for (int j = 0; j < TK_VALUES; ++j) own[j] = values[j];
  ADD_UP(own[j], TK_VALUES);
}

#endif
