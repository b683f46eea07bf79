// Each macro brings about one of the differences that `ptx diff` puts into words.
#ifndef INDEX
#define INDEX int
#endif
#ifndef UNROLL
#define UNROLL 1
#endif
#ifndef COUNT
#define COUNT n
#endif
#ifndef RESTRICT
#define RESTRICT
#endif
#ifndef POINT
struct Point {
  float x, y;
};
#define POINT Point
#endif

constexpr int unroll = UNROLL;

extern "C" __global__ void sum(const POINT* RESTRICT in, float* RESTRICT out, int n) {
  const INDEX thread = (INDEX)blockIdx.x * blockDim.x + threadIdx.x;
  float total = 0;
#pragma unroll unroll
  for (int k = 0; k < COUNT; ++k) {
    const POINT point = in[thread * 9 + k];
    total += point.x * point.y;
  }
  out[thread] = total / n;
}
