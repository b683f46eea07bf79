// This is the port of heat.cu. It reads heat.cl from the working folder.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
// The header would otherwise ask for OpenCL C 2.0, which many devices refuse.
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#include <CL/opencl.hpp>
#include <fstream>
#include <iostream>
#include <random>
#include <sstream>

int main(int count, char** words) try {
  const int n = count > 1 ? std::stoi(words[1]) : 1 << 20;
  std::mt19937 random(std::random_device{}());
  std::vector<float> rod(n);
  for (float& each : rod) each = std::uniform_real_distribution<float>(1, 2)(random);
  std::vector<float> host_weights{0.2F, 0.5F, 0.3F};

  std::ostringstream source;
  source << std::ifstream("heat.cl").rdbuf();
  cl::KernelFunctor<int, cl::Buffer, cl::Buffer, cl::Buffer, cl::Buffer> heat_step(
      cl::Program(source.str(), true), "heat_step");
  const cl::Buffer weights(host_weights.begin(), host_weights.end(), true);
  cl::Buffer now(rod.begin(), rod.end(), false);
  cl::Buffer next(CL_MEM_READ_WRITE, rod.size() * sizeof(float));
  const cl::Buffer flag(CL_MEM_READ_WRITE, sizeof(int));
  int steps = 0;
  for (int has_changed = 1; has_changed != 0 && steps < 500; ++steps) {
    has_changed = 0;
    cl::enqueueWriteBuffer(flag, CL_TRUE, 0, sizeof(int), &has_changed);
    heat_step(cl::EnqueueArgs((rod.size() + 127) / 128 * 128, 128), n, weights, now, next, flag);
    cl::enqueueReadBuffer(flag, CL_TRUE, 0, sizeof(int), &has_changed);
    std::swap(now, next);
  }
  cl::copy(now, rod.begin(), rod.end());
  std::cout << "after " << steps << " steps, the middle is at " << rod[n / 2] << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
