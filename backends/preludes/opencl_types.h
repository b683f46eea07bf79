// With these definitions the host's C compiler lays out OpenCL's types as a device's compiler does.
// Debug information has no address spaces, so `volatile` is taken over to mark local memory and
// images that are written.
#define __kernel __attribute__((tk_kernel))
#define kernel __kernel
#define __kernel_exec(size, type) __kernel
#define kernel_exec __kernel_exec
#define volatile
#define __local __volatile__
#define local __local
#define __constant const
#define constant const
#define __global
#define global
#define __private
#define private
#define __generic
#define __read_only
#define read_only
#define __write_only __volatile__
#define write_only __write_only
#define __read_write __volatile__
#define read_write __read_write

#define __OPENCL_VERSION__ 300
#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define CL_VERSION_2_0 200
#define CL_VERSION_3_0 300
#define __ENDIAN_LITTLE__ 1
#define __IMAGE_SUPPORT__ 1
#define __opencl_c_fp64 1
#define __opencl_c_images 1
#define __opencl_c_int64 1
#define cl_khr_3d_image_writes 1
#define cl_khr_byte_addressable_store 1
#define cl_khr_fp64 1
#define cl_khr_global_int32_base_atomics 1
#define cl_khr_global_int32_extended_atomics 1
#define cl_khr_int64_base_atomics 1
#define cl_khr_int64_extended_atomics 1
#define cl_khr_local_int32_base_atomics 1
#define cl_khr_local_int32_extended_atomics 1
#define CHAR_BIT 8
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffU
#define true 1
#define false 0

typedef _Bool bool;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint, atomic_uint, cl_mem_fence_flags;
typedef unsigned long ulong, atomic_ulong, size_t, uintptr_t;
typedef long atomic_long, ptrdiff_t, intptr_t;
typedef int atomic_int, atomic_flag;
typedef float atomic_float;
typedef double atomic_double;
typedef struct half {
  ushort bits;
} half;
typedef struct tk_handle {
  ulong bits;
} image1d_t, image1d_buffer_t, image1d_array_t, image2d_t, image2d_array_t, image2d_depth_t,
    image3d_t, sampler_t, event_t;

#define TK_VECTOR(type, lanes, stored)                                         \
  typedef struct __attribute__((aligned(sizeof(type) * stored))) type##lanes { \
    type s[stored];                                                            \
  } type##lanes
#define TK_VECTORS(type) \
  TK_VECTOR(type, 2, 2); \
  TK_VECTOR(type, 3, 4); \
  TK_VECTOR(type, 4, 4); \
  TK_VECTOR(type, 8, 8); \
  TK_VECTOR(type, 16, 16)
TK_VECTORS(char);
TK_VECTORS(uchar);
TK_VECTORS(short);
TK_VECTORS(ushort);
TK_VECTORS(int);
TK_VECTORS(uint);
TK_VECTORS(long);
TK_VECTORS(ulong);
TK_VECTORS(half);
TK_VECTORS(float);
TK_VECTORS(double);
