// The two languages take these statistics by different algorithms. The twin is statistics.cl.

typedef TK_REAL real;

__global__ void variance_two_passes(const real* x, real* means, real* variances, int rows,
                                    int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  real sum = 0;
  for (int k = 0; k < width; ++k) sum += x[row * width + k];
  const real mean = sum / width;
  real squares = 0;
  for (int k = 0; k < width; ++k) {
    const real deviation = x[row * width + k] - mean;
    squares += deviation * deviation;
  }
  means[row] = mean;
  variances[row] = squares / (width - 1);
}

__global__ void softmax(const real* x, real* shares, int rows, int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const int first = row * width;
  real largest = x[first];
  for (int k = 1; k < width; ++k) largest = fmax(largest, x[first + k]);
  real sum = 0;
  for (int k = 0; k < width; ++k) sum += exp(x[first + k] - largest);
  for (int k = 0; k < width; ++k) shares[first + k] = exp(x[first + k] - largest) / sum;
}
