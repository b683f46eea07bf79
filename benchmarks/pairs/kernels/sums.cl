// The two languages take these sums in different orders. The twin is sums.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

static real group_sum(__local real* parts, real own) {
  const int lane = get_local_id(0);
  parts[lane] = own;
  for (int gap = 1; gap < TK_LANES; gap *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane % (2 * gap) == 0) parts[lane] += parts[lane + gap];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return parts[0];
}

__kernel void rows_tree(__global const real* x, __global real* sums, real weight, int rows,
                        int width) {
  __local real parts[TK_LANES];
  const int row = get_group_id(0);
  real own = 0;
  for (int k = get_local_id(0); k < width; k += TK_LANES) own += x[row * width + k];
  const real sum = group_sum(parts, own);
  if (get_local_id(0) == 0 && row < rows) sums[row] = weight * sum;
}

__kernel void rows_kahan(__global const real* x, __global real* sums, real weight, int rows,
                         int width) {
  const int row = get_global_id(0);
  if (row >= rows) return;
  real sum = 0;
  real lost = 0;
  for (int k = 0; k < width; ++k) {
    const real term = x[row * width + k] - lost;
    const real next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  sums[row] = weight * sum;
}

// The width is a multiple of 4.
__kernel void rows_four_accumulators(__global const real* x, __global real* sums, real weight,
                                     int rows, int width) {
  const int row = get_global_id(0);
  if (row >= rows) return;
  real a = 0;
  real b = 0;
  real c = 0;
  real d = 0;
  for (int k = 0; k < width; k += 4) {
    const int at = row * width + k;
    a += x[at];
    b += x[at + 1];
    c += x[at + 2];
    d += x[at + 3];
  }
  sums[row] = weight * ((a + b) + (c + d));
}

// This midpoint rule for 4 / (1 + x^2) gives each work-item a run of neighbouring points.
__kernel void quadrature(__global real* partial, int n) {
  const int run = n / get_global_size(0);
  const int first = get_global_id(0) * run;
  real sum = 0;
  for (int k = 0; k < run; ++k) {
    const real x = (2 * (first + k) + 1) / ((real)2.0 * n);
    sum += 1 / (1 + x * x);
  }
  partial[get_global_id(0)] = (real)4.0 * sum / n;
}

__kernel void covariance(__global const real* x, __global const real* y, __global real* partial,
                         int n) {
  __local real parts[TK_LANES];
  real own = 0;
  for (int k = get_global_id(0); k < n; k += get_global_size(0))
    own += x[k] * y[k] - (real)0.5 * (x[k] + y[k]) + (real)0.25;
  const real sum = group_sum(parts, own);
  if (get_local_id(0) == 0) partial[get_group_id(0)] = sum;
}

// A work-group scans one row, by doubling the reach of each sum.
__kernel void prefix_sums(__global const real* x, __global real* sums, int rows) {
  __local real parts[TK_LANES];
  const int lane = get_local_id(0);
  const int row = get_group_id(0);
  real sum = x[row * TK_LANES + lane];
  for (int gap = 1; gap < TK_LANES; gap *= 2) {
    parts[lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane >= gap) sum += parts[lane - gap];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < rows) sums[row * TK_LANES + lane] = sum;
}
