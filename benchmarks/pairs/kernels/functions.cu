// These formulas call each API's own functions. The twin is functions.cl.

typedef TK_REAL real;

// The only input is the index.
__global__ void wave(real* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real t = i * (real)0.0125;
  out[i] = exp(-(real)0.05 * t) * sin(t) + (real)0.3 * cos((real)2.5 * t);
}

__global__ void power_law(const real* x, const real* y, real* powers, real* entropies, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  powers[i] = (real)1.75 * pow(x[i], y[i]);
  entropies[i] = -x[i] * log(x[i]) * (real)1.4426950408889634;
}

// These are the activation GELU and its usual approximation.
__global__ void gelu(const real* in, real* exact, real* approximate, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real x = in[i];
  exact[i] = (real)0.5 * x * (1 + erf(x * (real)0.7071067811865476));
  approximate[i] =
      (real)0.5 * x * (1 + tanh((real)0.7978845608028654 * (x + (real)0.044715 * x * x * x)));
}

__device__ real normal_below(real d) { return (real)0.5 * erfc(-d * (real)0.7071067811865476); }

__global__ void black_scholes(const real* prices, const real* strikes, const real* years,
                              real* calls, real* puts, real rate, real volatility, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real spread = volatility * sqrt(years[i]);
  const real d1 =
      (log(prices[i] / strikes[i]) + (rate + (real)0.5 * volatility * volatility) * years[i]) /
      spread;
  const real d2 = d1 - spread;
  const real discounted = strikes[i] * exp(-rate * years[i]);
  calls[i] = prices[i] * normal_below(d1) - discounted * normal_below(d2);
  puts[i] = discounted * normal_below(-d2) - prices[i] * normal_below(-d1);
}

// Arrhenius's law gives rates over some 20 orders of magnitude. The slow ones take a correction.
__global__ void reaction_rates(const real* kelvins, const real* energies, real* rates, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real t = kelvins[i];
  real rate = (real)2.5e6 * pow(t, (real)0.7) * exp(-energies[i] / ((real)8.314462618 * t));
  if (energies[i] > 180000) rate *= 1 + (real)350.0 / t;
  rates[i] = rate;
}
