// This program loads two cubins whose kernels have one name, and launches the first. It also
// spoils a capture, and captures a launch on its thread's own stream.
#include <cuda.h>
#include <nvrtc.h>

#include <array>
#include <cstdio>
#include <string>

namespace {

CUfunction load_variant(int factor) {
  int major = 0;
  int minor = 0;
  cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0);
  cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0);
  const std::string source =
      "extern \"C\" __global__ void add(int* out) { out[threadIdx.x] += " + std::to_string(factor) +
      " * threadIdx.x; }";
  const std::string architecture = "-arch=sm_" + std::to_string(10 * major + minor);
  const char* option = architecture.c_str();
  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, source.c_str(), "add.cu", 0, nullptr, nullptr);
  nvrtcCompileProgram(program, 1, &option);
  std::size_t bytes = 0;
  nvrtcGetCUBINSize(program, &bytes);
  std::string cubin(bytes, '\0');
  nvrtcGetCUBIN(program, cubin.data());
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  cuModuleLoadData(&module, cubin.data());
  cuModuleGetFunction(&function, module, "add");
  return function;
}

}  // namespace

int main() {
  CUcontext context = nullptr;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  CUfunction first = load_variant(3);
  load_variant(5);

  std::array<int, 64> host{};
  CUdeviceptr out = 0;
  cuMemAlloc(&out, sizeof(host));
  const auto launch = [&] {
    void* argument = &out;
    cuLaunchKernel(first, 1, 1, 1, host.size(), 1, 1, 0, nullptr, &argument, nullptr);
  };
  CUgraph graph = nullptr;
  cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL);
  cuStreamSynchronize(nullptr);
  std::printf("%d\n", cuStreamEndCapture(nullptr, &graph));
  cuMemcpyHtoD(out, host.data(), sizeof(host));
  launch();
  cuStreamBeginCapture(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL);
  launch();
  std::printf("%d\n", cuStreamEndCapture(nullptr, &graph));
  launch();
  cuMemcpyDtoH(host.data(), out, sizeof(host));
  std::printf("%d\n", host.back());
  return cuDevicePrimaryCtxRelease(0);
}
