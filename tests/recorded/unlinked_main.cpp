#include <dlfcn.h>

#include "tests/recorded/opencl_host.hpp"

// This program is not linked to OpenCL.
namespace {

#define OPENED(function) reinterpret_cast<decltype(&(function))>(dlsym(loader, #function))

void run_through(void* loader) {
  using namespace recorded;
  std::array<cl_platform_id, 16> platforms{};
  check(OPENED(clGetPlatformIDs)(platforms.size(), platforms.data(), nullptr));
  cl_device_id device = nullptr;
  for (cl_platform_id platform : platforms) {
    if (platform != nullptr && device == nullptr)
      OPENED(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  }
  cl_context context = OPENED(clCreateContext)(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = OPENED(clCreateCommandQueue)(context, device, 0, nullptr);
  const char* source = add_source;
  cl_program program = OPENED(clCreateProgramWithSource)(context, 1, &source, nullptr, nullptr);
  check(OPENED(clBuildProgram)(program, 0, nullptr, "", nullptr, nullptr));
  cl_kernel kernel = OPENED(clCreateKernel)(program, "add", nullptr);
  std::vector<int> values = counting();
  cl_mem data =
      OPENED(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, bytes, values.data(), nullptr);
  const int amount = 1;
  check(OPENED(clSetKernelArg)(kernel, 0, sizeof(void*), static_cast<void*>(&data)));
  check(OPENED(clSetKernelArg)(kernel, 1, sizeof(amount), &amount));
  check(OPENED(clEnqueueNDRangeKernel)(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr,
                                       nullptr));
  check(OPENED(clEnqueueReadBuffer)(queue, data, CL_TRUE, 0, bytes, values.data(), 0, nullptr,
                                    nullptr));
  std::printf("%d\n", values.back());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::printf("function %d, ", dlsym(RTLD_DEFAULT, "clCreateBuffer") != nullptr ? 1 : 0);
    std::printf("loader %d\n",
                dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD) != nullptr ? 1 : 0);
    return 0;
  }
  void* library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return 99;
  if (void* run = dlsym(library, "run_plugin")) {
    reinterpret_cast<void (*)()>(run)();
  } else {
    run_through(library);
  }
}
