#define KERNEL(name) extern "C" __global__ void name(const float* in, float* out, int* count)

KERNEL(mask_names_lanes_that_wait_elsewhere) {
  if (threadIdx.x % 32 < 16) __syncwarp();  // fault: barrier
  __syncthreads();                          // fault: barrier
}
