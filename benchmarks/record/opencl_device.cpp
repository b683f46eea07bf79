#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <stdexcept>

#include "benchmarks/record/recorded_device.hpp"

namespace twinkern {
namespace {

void require_success(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL gave error " + std::to_string(status));
}

/// The objects are left to the end of the process.
class OpenclDevice : public RecordedDevice {
 public:
  OpenclDevice(cl_device_id device, std::uint64_t buffer_bytes) : device_(device) {
    const char* source =
        "#define BODY (global ulong* data, ulong factor) { data[get_global_id(0)] = "
        "get_global_id(0) * factor; }\n"
        "kernel void usual BODY\nkernel void chosen BODY\n";
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue_ = clCreateCommandQueue(context, device, 0, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    require_success(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    kernels_ = {clCreateKernel(program, "usual", nullptr),
                clCreateKernel(program, "chosen", nullptr)};
    cl_int status = 0;
    buffer_ = clCreateBuffer(context, CL_MEM_READ_WRITE, buffer_bytes, nullptr, &status);
    require_success(status);
  }

  [[nodiscard]] std::string name() const override {
    std::array<char, 1024> text{};
    require_success(clGetDeviceInfo(device_, CL_DEVICE_NAME, text.size(), text.data(), nullptr));
    return text.data();
  }

  void launch(Kernel kernel, std::uint64_t words, std::uint64_t factor) override {
    cl_kernel handle = kernels_.at(static_cast<std::size_t>(kernel));
    const std::size_t group = block;
    require_success(clSetKernelArg(handle, 0, sizeof(void*), static_cast<void*>(&buffer_)));
    require_success(clSetKernelArg(handle, 1, sizeof(factor), &factor));
    require_success(
        clEnqueueNDRangeKernel(queue_, handle, 1, nullptr, &words, &group, 0, nullptr, nullptr));
  }

  void finish() override { require_success(clFinish(queue_)); }

 private:
  cl_device_id device_;
  cl_command_queue queue_;
  std::array<cl_kernel, 2> kernels_{};
  cl_mem buffer_;
};

}  // namespace

std::unique_ptr<RecordedDevice> open_opencl_device(std::uint64_t buffer_bytes) {
  std::array<cl_platform_id, 16> platforms{};
  clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
  for (const cl_device_type type : {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU}) {
    for (cl_platform_id platform : platforms) {
      cl_device_id device = nullptr;
      if (platform != nullptr && clGetDeviceIDs(platform, type, 1, &device, nullptr) == CL_SUCCESS)
        return std::make_unique<OpenclDevice>(device, buffer_bytes);
    }
  }
  return nullptr;
}

}  // namespace twinkern
