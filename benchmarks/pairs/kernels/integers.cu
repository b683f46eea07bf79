// These kernels make reals from integers. The twin is integers.cl.

typedef TK_REAL real;

// Most rays miss the circle, and get a distance of 1e30.
__global__ void hit_distances(const int* offsets, const real* depths, real* distances, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real offset = offsets[i] * (real)0.01;
  const real half_chord = sqrt(fmax((real)0.09 - offset * offset, (real)0));
  distances[i] = abs(offsets[i]) < 30 ? depths[i] - half_chord : (real)1e30;
}

__global__ void luminance(const unsigned char* pixels, real* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real red = pixels[3 * i] / (real)255.0;
  const real green = pixels[3 * i + 1] / (real)255.0;
  const real blue = pixels[3 * i + 2] / (real)255.0;
  out[i] = (real)0.2126 * red + (real)0.7152 * green + (real)0.0722 * blue - (real)0.5;
}
