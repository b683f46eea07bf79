// The two languages group these formulas differently. The twin is algebra.cl.

typedef TK_REAL real;

__global__ void flux(const real* a, const real* b, const real* c, real* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = a[i] * b[i] - a[i] * c[i];
}

__global__ void root_difference(const real* x, real* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = sqrt(x[i] + (real)1.5) - sqrt(x[i]);
}

__global__ void cross_product(const real* u, const real* v, real* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int x = 3 * i;
  const int y = x + 1;
  const int z = x + 2;
  out[x] = fma(u[y], v[z], -(u[z] * v[y]));
  out[y] = fma(u[z], v[x], -(u[x] * v[z]));
  out[z] = fma(u[x], v[y], -(u[y] * v[x]));
}

__global__ void convert_units(const real* fahrenheit, const real* pascals, real* celsius,
                              real* densities, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real degrees = (fahrenheit[i] - 32) / (real)1.8;
  celsius[i] = degrees;
  densities[i] = pascals[i] / (real)287.0528 / (degrees + (real)273.15);
}

__global__ void normalise(const real* vectors, real* units, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real x = vectors[3 * i];
  const real y = vectors[3 * i + 1];
  const real z = vectors[3 * i + 2];
  const real scale = rsqrt(x * x + y * y + z * z + (real)0.001);
  units[3 * i] = x * scale;
  units[3 * i + 1] = y * scale;
  units[3 * i + 2] = z * scale;
}

// This is Legendre's polynomial of degree 6, which has all its roots between -1 and 1.
__global__ void legendre(const real* points, real* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real square = points[i] * points[i];
  out[i] =
      (((real)14.4375 * square - (real)19.6875) * square + (real)6.5625) * square - (real)0.3125;
}
