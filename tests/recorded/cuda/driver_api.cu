// This program compiles its kernel with NVRTC, and passes the arguments packed together.
#include <cuda.h>
#include <nvrtc.h>

#include <array>
#include <cstdio>
#include <string>

int main() {
  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program,
                     "extern \"C\" __global__ void squares(int* out, int first) {"
                     "  out[threadIdx.x] = (first + threadIdx.x) * (first + threadIdx.x); }",
                     "squares.cu", 0, nullptr, nullptr);
  std::size_t bytes = 0;
  nvrtcCompileProgram(program, 0, nullptr);
  nvrtcGetPTXSize(program, &bytes);
  std::string ptx(bytes, '\0');
  nvrtcGetPTX(program, ptx.data());

  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  cuModuleLoadData(&module, ptx.c_str());
  ptx.assign(bytes, ' ');
  cuModuleGetFunction(&function, module, "squares");

  std::array<int, 64> host{};
  struct {
    CUdeviceptr out = 0;
    int first = 5;
  } packed;
  cuMemAlloc(&packed.out, sizeof(host));
  bytes = sizeof(packed.out) + sizeof(packed.first);
  std::array<void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE,
                             &bytes, CU_LAUNCH_PARAM_END};
  cuLaunchKernel(function, 1, 1, 1, host.size(), 1, 1, 0, nullptr, nullptr, extra.data());
  cuMemcpyDtoH(host.data(), packed.out, sizeof(host));
  std::printf("%d\n", host.back());
  return cuDevicePrimaryCtxRelease(0);
}
