// Every thread adds up the same values, from one kind of memory. Twin: kernels_cl/memspaces.cl.
//
// It adds the sum to what a thread at the far end of the grid left in the launch before. `count` is
// TK_VALUES, but hidden from the compiler, which would otherwise keep every kind in registers.

typedef TK_REAL real;

#define ADD_UP(value_j, count)                             \
  const int i = blockIdx.x * blockDim.x + threadIdx.x;     \
  real sum = 0;                                            \
  for (int round = 0; round < rounds; ++round) {           \
    UNROLL for (int j = 0; j < count; ++j) sum += value_j; \
  }                                                        \
  if (i < n) next[i] = previous[n - 1 - i] + sum

#define REST const real *previous, real *next, int n, int count, int rounds

#ifdef TK_REGISTERS
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("unroll 8")
#endif

#if defined(TK_GLOBAL)

extern "C" __global__ void add_up(const real* values, REST) { ADD_UP(values[j], count); }

#elif defined(TK_SHARED)

extern "C" __global__ void add_up(const real* values, REST) {
  __shared__ real staged[TK_VALUES];
  for (int j = threadIdx.x; j < count; j += TK_BLOCK) staged[j] = values[j];
  __syncthreads();
  ADD_UP(staged[j], count);
}

#elif defined(TK_CONSTANT)

// The host copies the buffer here.
__constant__ real constants[TK_VALUES];

extern "C" __global__ void add_up(const real* unused, REST) { ADD_UP(constants[j], count); }

#elif defined(TK_TEXTURE)

// No texel is a double, so a value travels as words.
__device__ inline real texel(cudaTextureObject_t values, int j) {
#if TK_F32
  return __uint_as_float(tex1Dfetch<unsigned>(values, j));
#else
  const uint2 words = tex1Dfetch<uint2>(values, j);
  return __hiloint2double(words.y, words.x);
#endif
}

extern "C" __global__ void add_up(cudaTextureObject_t values, REST) {
  ADD_UP(texel(values, j), count);
}

#elif defined(TK_LOCAL)

// An array that is indexed at run time cannot be registers. It spills to the thread's own part of
// device memory, which CUDA calls local and OpenCL private.
extern "C" __global__ void add_up(const real* values, REST) {
  real own[TK_VALUES];
  for (int j = 0; j < count; ++j) own[j] = values[j];
  ADD_UP(own[j], count);
}

#else

// The same array is registers once every index is a constant.
extern "C" __global__ void add_up(const real* values, REST) {
  real own[TK_VALUES];
  UNROLL for (int j = 0; j < TK_VALUES; ++j) own[j] = values[j];
  ADD_UP(own[j], TK_VALUES);
}

#endif
