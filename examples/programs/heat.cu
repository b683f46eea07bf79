// Heat spreads along a rod until it has nearly settled. heat_opencl.cpp is this program's port.
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <utility>
#include <vector>

__constant__ float weights[3];

__global__ void spread(const float* now, float* next, int n, int* has_changed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float left = now[max(i - 1, 0)];
  const float right = now[min(i + 1, n - 1)];
  next[i] = weights[0] * left + weights[1] * now[i] + weights[2] * right;
  if (fabsf(next[i] - now[i]) > 0.01F) *has_changed = 1;
}

int main(int count, char** words) {
  const int n = count > 1 ? std::atoi(words[1]) : 1 << 20;
  const size_t bytes = n * sizeof(float);
  std::srand(std::time(nullptr));
  std::vector<float> rod(n);
  for (float& each : rod) each = 1 + std::rand() % 1000 / 1000.0F;
  const float host_weights[3] = {0.2F, 0.5F, 0.3F};

  float* now = nullptr;
  float* next = nullptr;
  int* flag = nullptr;
  cudaMalloc(&now, bytes);
  cudaMalloc(&next, bytes);
  cudaMalloc(&flag, sizeof(int));
  cudaMemcpy(now, rod.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(weights, host_weights, sizeof(host_weights));
  int steps = 0;
  for (int has_changed = 1; has_changed != 0 && steps < 500; ++steps) {
    cudaMemset(flag, 0, sizeof(int));
    spread<<<(n + 255) / 256, 256>>>(now, next, n, flag);
    cudaMemcpy(&has_changed, flag, sizeof(int), cudaMemcpyDeviceToHost);
    std::swap(now, next);
  }
  if (const cudaError_t error = cudaMemcpy(rod.data(), now, bytes, cudaMemcpyDeviceToHost)) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }
  std::printf("after %d steps, the middle is at %.3f\n", steps, rod[n / 2]);
}
