// The two languages take these statistics by different algorithms. The twin is statistics.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

__kernel void variance_welford(__global const real* x, __global real* means,
                               __global real* variances, int rows, int width) {
  const int row = get_global_id(0);
  if (row >= rows) return;
  real mean = 0;
  real squares = 0;
  for (int k = 0; k < width; ++k) {
    const real value = x[row * width + k];
    const real deviation = value - mean;
    mean += deviation / (k + 1);
    squares += deviation * (value - mean);
  }
  means[row] = mean;
  variances[row] = squares / (width - 1);
}

__kernel void variance_moments(__global const real* x, __global real* means,
                               __global real* variances, int rows, int width) {
  const int row = get_global_id(0);
  if (row >= rows) return;
  real sum = 0;
  real squares = 0;
  for (int k = 0; k < width; ++k) {
    const real value = x[row * width + k];
    sum += value;
    squares += value * value;
  }
  const real mean = sum / width;
  means[row] = mean;
  variances[row] = (squares - mean * sum) / (width - 1);
}

// The largest value and the sum are found in one pass, by rescaling the sum.
__kernel void softmax(__global const real* x, __global real* shares, int rows, int width) {
  const int row = get_global_id(0);
  if (row >= rows) return;
  const int first = row * width;
  real largest = x[first];
  real sum = 1;
  for (int k = 1; k < width; ++k) {
    const real next = fmax(largest, x[first + k]);
    sum = sum * exp(largest - next) + exp(x[first + k] - next);
    largest = next;
  }
  const real shift = largest + log(sum);
  for (int k = 0; k < width; ++k) shares[first + k] = exp(x[first + k] - shift);
}
