// The two languages group these stencils differently. The twin is stencils.cl.

typedef TK_REAL real;

// The output holds the interior alone.
__global__ void laplacian(const real* t, real* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width - 2 || y >= height - 2) return;
  const int c = (y + 1) * width + x + 1;
  out[y * (width - 2) + x] = t[c - 1] + t[c + 1] + t[c - width] + t[c + width] - 4 * t[c];
}

// The temperatures lie near 330 K, and the power changes them by thousandths of a kelvin.
__global__ void heat(const real* t, const real* power, real* next, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const int c = y * width + x;
  const real west = t[x > 0 ? c - 1 : c];
  const real east = t[x < width - 1 ? c + 1 : c];
  const real south = t[y > 0 ? c - width : c];
  const real north = t[y < height - 1 ? c + width : c];
  next[c] = t[c] + (real)0.125 * (west + east + south + north - 4 * t[c]) + (real)0.002 * power[c] +
            (real)0.0001 * ((real)300.0 - t[c]);
}

// A launch over-relaxes the cells of one colour of a chessboard, in place.
__global__ void relax(real* u, const real* source, int colour, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1 || (x + y) % 2 != colour) return;
  const int c = y * width + x;
  const real mean = (real)0.25 * (u[c - 1] + u[c + 1] + u[c - width] + u[c + width] + source[c]);
  u[c] = (1 - (real)1.4) * u[c] + (real)1.4 * mean;
}

// A launch is one time step of damped pendulums, in place.
__global__ void pendulum(real* angles, real* speeds, real step, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real pull = -(real)9.80665 * sin(angles[i]) - (real)0.35 * speeds[i];
  speeds[i] += step * pull;
  angles[i] += step * speeds[i];
}
