// What the arithmetic does at its edges, and how exact it is. Twin: kernels_cuda/ieee.cu.
//
// Every operand comes from memory, so that the device does the work and not the compiler.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// OpenCL C chooses the rounding of a conversion, and not that of arithmetic.
#define ADD(real, mode, a, b) ((a) + (b))
#define CONVERT(real, mode, x) CONVERT_##mode(real)(x)
#define CONVERT_rn(real) convert_##real##_rte
#define CONVERT_rz(real) convert_##real##_rtz
#define CONVERT_ru(real) convert_##real##_rtp
#define CONVERT_rd(real) convert_##real##_rtn

static inline void fast_forms(__global float* out, int n, float x, float y) {
  out[0] = native_divide(x, y);
  out[n] = native_sqrt(x);
  out[2 * n] = native_recip(x);
  out[3 * n] = native_rsqrt(x);
  out[4 * n] = native_log2(x);
  out[5 * n] = native_exp2(y);
}

// The host names the operands and the results, in this order.
#define EDGES(name, real)                                                                         \
  __kernel void name(__global const real* in, __global const long* whole, __global real* out) {   \
    if (get_local_id(0) != 0) return;                                                             \
    const real denormal = in[0], least = in[1], greatest = in[2], large = in[3], quarter = in[4]; \
    const real zero = in[5], one = in[6], infinite = in[7], not_a_number = in[8];                 \
    out[0] = denormal * large;                                                                    \
    out[1] = least * quarter;                                                                     \
    out[2] = one / zero;                                                                          \
    out[3] = greatest * large;                                                                    \
    out[4] = infinite - infinite;                                                                 \
    out[5] = infinite * zero;                                                                     \
    out[6] = not_a_number != not_a_number ? 1 : 0;                                                \
    out[7] = fmin(not_a_number, one);                                                             \
    out[8] = in[9] * in[10] + in[11];                                                             \
    for (int k = 0; k < 4; ++k) {                                                                 \
      const real a = in[12 + k], b = in[16 + k];                                                  \
      out[9 + k] = a + b;                                                                         \
      out[13 + k] = ADD(real, rz, a, b);                                                          \
      out[17 + k] = ADD(real, ru, a, b);                                                          \
      out[21 + k] = ADD(real, rd, a, b);                                                          \
      out[25 + k] = CONVERT(real, rn, whole[k]);                                                  \
      out[29 + k] = CONVERT(real, rz, whole[k]);                                                  \
      out[33 + k] = CONVERT(real, ru, whole[k]);                                                  \
      out[37 + k] = CONVERT(real, rd, whole[k]);                                                  \
    }                                                                                             \
  }

#define FUNCTIONS(name, real)                                              \
  __kernel void name(__global const real* in, __global real* out, int n) { \
    const int i = get_global_id(0);                                        \
    if (i >= n) return;                                                    \
    const real x = in[i], y = in[n + i];                                   \
    out[i] = x / y;                                                        \
    out[n + i] = sqrt(x);                                                  \
    out[2 * n + i] = 1 / x;                                                \
    out[3 * n + i] = rsqrt(x);                                             \
    out[4 * n + i] = log2(x);                                              \
    out[5 * n + i] = exp2(y);                                              \
  }

EDGES(ieee_edges_f32, float)
FUNCTIONS(ieee_functions_f32, float)

// Neither language has fast forms in f64.
__kernel void ieee_fast_f32(__global const float* in, __global float* out, int n) {
  const int i = get_global_id(0);
  if (i < n) fast_forms(out + i, n, in[i], in[n + i]);
}

#if TK_F64
EDGES(ieee_edges_f64, double)
FUNCTIONS(ieee_functions_f64, double)
#endif
