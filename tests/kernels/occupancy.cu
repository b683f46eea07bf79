// Prints the driver's own figures: kernel, threads, dynamic shared bytes, registers, blocks.
#include <cstdio>

template <int values, int shared>
__device__ void work(float* data) {
  __shared__ float tile[shared];
  float held[values];
#pragma unroll
  for (int i = 0; i < values; ++i) held[i] = data[i * blockDim.x + threadIdx.x];
  tile[threadIdx.x % shared] = held[0];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < values; ++i)
    data[i + threadIdx.x] = held[i] * tile[(threadIdx.x + 1) % shared];
}

extern "C" __global__ void light(float* data) { work<1, 3>(data); }
extern "C" __global__ void many_registers(float* data) { work<70, 3>(data); }
extern "C" __global__ void much_shared(float* data) { work<30, 5000>(data); }
extern "C" __global__ void many_barriers() { asm volatile("bar.sync 9;"); }

void report(const char* name, const void* kernel) {
  cudaFuncAttributes attributes{};
  cudaFuncGetAttributes(&attributes, kernel);
  for (const int threads : {32, 100, 256, 1024}) {
    for (const int bytes : {0, 6273, 25000}) {
      int blocks = -1;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, bytes);
      std::printf("%s %d %d %d %d\n", name, threads, bytes, attributes.numRegs, blocks);
    }
  }
}

int main() {
  report("light", (const void*)light);
  report("many_registers", (const void*)many_registers);
  report("much_shared", (const void*)much_shared);
  report("many_barriers", (const void*)many_barriers);
}
