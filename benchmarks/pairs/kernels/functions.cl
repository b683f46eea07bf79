// These formulas call each API's own functions. The twin is functions.cu.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;

__kernel void wave(__global real* out, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const real t = i / (real)80.0;
  out[i] = sin(t) / exp(t / 20) + (real)0.3 * cos((real)2.5 * t);
}

__kernel void power_law(__global const real* x, __global const real* y, __global real* powers,
                        __global real* entropies, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  powers[i] = (real)1.75 * exp(y[i] * log(x[i]));
  entropies[i] = -x[i] * log2(x[i]);
}

__kernel void gelu(__global const real* in, __global real* exact, __global real* approximate,
                   int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const real x = in[i];
  const real halved = x / 2;
  exact[i] = halved + halved * erf(x / sqrt((real)2.0));
  approximate[i] =
      halved + halved * tanh(x * ((real)0.7978845608028654 + (real)0.035677408136300125 * x * x));
}

static real normal_below(real d) { return erfc(-d / sqrt((real)2.0)) / 2; }

__kernel void black_scholes(__global const real* prices, __global const real* strikes,
                            __global const real* years, __global real* calls, __global real* puts,
                            real rate, real volatility, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const real price = prices[i];
  const real discounted = strikes[i] / exp(rate * years[i]);
  const real spread = sqrt(volatility * volatility * years[i]);
  const real middle = log(price / discounted) / spread;
  const real d1 = middle + (real)0.5 * spread;
  const real d2 = middle - (real)0.5 * spread;
  calls[i] = price * normal_below(d1) - discounted * normal_below(d2);
  puts[i] = discounted * normal_below(-d2) - price * normal_below(-d1);
}

__kernel void reaction_rates(__global const real* kelvins, __global const real* energies,
                             __global real* rates, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const real t = kelvins[i];
  const real exponent = (real)0.7 * log(t) - energies[i] * (real)0.12027235504494273 / t;
  const real correction = energies[i] > 180000 ? (t + (real)350.0) / t : 1;
  rates[i] = (real)2.5e6 * correction * exp(exponent);
}
