// The two languages group these stencils differently. The twin is stencils.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

__kernel void laplacian(__global const real* t, __global real* out, int width, int height) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width - 2 || y >= height - 2) return;
  const int c = (y + 1) * width + x + 1;
  const real own = t[c];
  out[y * (width - 2) + x] =
      (t[c - 1] - own) + (t[c + 1] - own) + (t[c - width] - own) + (t[c + width] - own);
}

__kernel void heat(__global const real* t, __global const real* power, __global real* next,
                   int width, int height) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) return;
  const int c = y * width + x;
  const real own = t[c];
  real inflow = 0;
  if (x > 0) inflow += t[c - 1] - own;
  if (x < width - 1) inflow += t[c + 1] - own;
  if (y > 0) inflow += t[c - width] - own;
  if (y < height - 1) inflow += t[c + width] - own;
  next[c] = own + (inflow / 8 + (real)0.002 * power[c] - (real)0.0001 * (own - (real)300.0));
}

__kernel void relax(__global real* u, __global const real* source, int colour, int width,
                    int height) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1 || (x + y) % 2 != colour) return;
  const int c = y * width + x;
  const real residual =
      source[c] + (u[c - 1] + u[c + 1]) + (u[c - width] + u[c + width]) - 4 * u[c];
  u[c] += (real)0.35 * residual;
}

__kernel void pendulum(__global real* angles, __global real* speeds, real step, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const real speed = speeds[i] * (1 - (real)0.35 * step) - (real)9.80665 * step * sin(angles[i]);
  speeds[i] = speed;
  angles[i] = angles[i] + step * speed;
}
