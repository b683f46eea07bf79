// The two languages group these formulas differently. The twin is algebra.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

__kernel void flux(__global const real* a, __global const real* b, __global const real* c,
                   __global real* out, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  out[i] = a[i] * (b[i] - c[i]);
}

__kernel void root_difference(__global const real* x, __global real* out, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  out[i] = (real)1.5 / (sqrt(x[i] + (real)1.5) + sqrt(x[i]));
}

__kernel void cross_product(__global const real* u, __global const real* v, __global real* out,
                            int n) {
#pragma OPENCL FP_CONTRACT OFF
  const int i = get_global_id(0);
  if (i >= n) return;
  const int x = 3 * i;
  const int y = x + 1;
  const int z = x + 2;
  out[x] = u[y] * v[z] - u[z] * v[y];
  out[y] = u[z] * v[x] - u[x] * v[z];
  out[z] = u[x] * v[y] - u[y] * v[x];
}

__kernel void convert_units(__global const real* fahrenheit, __global const real* pascals,
                            __global real* celsius, __global real* densities, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const real degrees = (fahrenheit[i] - 32) * (1 / (real)1.8);
  celsius[i] = degrees;
  densities[i] = pascals[i] * (1 / ((real)287.0528 * (degrees + (real)273.15)));
}

__kernel void normalise(__global const real* vectors, __global real* units, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  real squares = (real)0.001;
  for (int k = 0; k < 3; ++k) squares += vectors[3 * i + k] * vectors[3 * i + k];
  const real scale = 1 / sqrt(squares);
  for (int k = 0; k < 3; ++k) units[3 * i + k] = vectors[3 * i + k] * scale;
}

__kernel void legendre(__global const real* points, __global real* out, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const real x = points[i];
  out[i] = (231 * pown(x, 6) - 315 * pown(x, 4) + 105 * x * x - 5) / (real)16.0;
}
