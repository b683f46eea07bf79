#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <source_location>
#include <string>
#include <vector>

// The programs that the tests record use OpenCL as any user's program would, and nothing of
// twinkern.
namespace recorded {

inline void check(cl_int status, std::source_location where = std::source_location::current()) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "%s:%u: error %d\n", where.file_name(), where.line(), status);
  std::_Exit(99);
}

constexpr const char* add_source =
    "kernel void add(global int* data, int amount) { data[get_global_id(0)] += amount; }\n";
constexpr std::size_t items = 1024;
constexpr std::size_t bytes = items * sizeof(int);

inline std::vector<int> counting(int first = 0, std::size_t count = items) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// RECORDED_DEVICE=gpu chooses a GPU, and the default is a CPU.
inline cl_device_id find_device() {
  const char* named = std::getenv("RECORDED_DEVICE");
  const bool wants_gpu = named != nullptr && named == std::string("gpu");
  std::array<cl_platform_id, 16> platforms{};
  check(clGetPlatformIDs(platforms.size(), platforms.data(), nullptr));
  cl_device_id device = nullptr;
  for (cl_platform_id platform : platforms) {
    if (platform != nullptr && device == nullptr)
      clGetDeviceIDs(platform, wants_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1, &device,
                     nullptr);
  }
  check(device == nullptr ? CL_DEVICE_NOT_FOUND : CL_SUCCESS);
  return device;
}

template <class... Values>
void set_arguments(cl_kernel kernel, const Values&... values) {
  cl_uint index = 0;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
  (check(clSetKernelArg(kernel, index++, sizeof(Values), static_cast<const void*>(&values))), ...);
}

struct Host {
  cl_device_id device = find_device();
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = new_queue();
  cl_kernel add = nullptr;

  [[nodiscard]] cl_command_queue new_queue(cl_command_queue_properties properties = 0) const {
    return clCreateCommandQueue(context, device, properties, nullptr);
  }

  [[nodiscard]] cl_program unbuilt(const char* source) const {
    return clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  }

  [[nodiscard]] cl_program build(const char* source = add_source, const char* options = "") const {
    cl_program program = unbuilt(source);
    check(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr));
    return program;
  }

  [[nodiscard]] cl_mem buffer(std::vector<int> values = counting(), cl_mem_flags flags = 0) const {
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int),
                          values.data(), nullptr);
  }

  void launch(cl_kernel kernel, std::size_t threads = items) const {
    check(
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &threads, nullptr, 0, nullptr, nullptr));
  }

  void add_to(cl_mem data, int amount, std::size_t threads = items) {
    if (add == nullptr) add = clCreateKernel(build(), "add", nullptr);
    set_arguments(add, data, amount);
    launch(add, threads);
  }

  void print_sum(cl_mem data, std::size_t count = items) const {
    std::vector<int> values(count);
    check(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, count * sizeof(int), values.data(), 0,
                              nullptr, nullptr));
    std::printf("%ld\n", std::accumulate(values.begin(), values.end(), 0L));
    std::fflush(stdout);
  }
};

inline cl_mem part_of(cl_mem buffer, std::size_t offset, std::size_t size) {
  const cl_buffer_region region{offset, size};
  return clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
}

using Scenarios = std::map<std::string, void (*)(Host&)>;
Scenarios memory_scenarios();
Scenarios code_scenarios();
Scenarios order_scenarios();

}  // namespace recorded
