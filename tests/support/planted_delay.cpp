// twinkern_planted replaces OpenCL's launch function, to make that one runtime slower.
// PLANTED_HOST_DELAY_US delays the host, and PLANTED_DEVICE_DELAY puts a tiny fill in the queue.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <map>

#include "core/system/files.hpp"
#include "core/system/host.hpp"

namespace {

void fill_something(cl_command_queue queue) {
  static std::map<cl_context, cl_mem> scratch;  // Each buffer keeps its context alive.
  cl_context context = nullptr;
  clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), static_cast<void*>(&context),
                        nullptr);
  const cl_int zero = 0;
  cl_mem& buffer = scratch[context];
  if (buffer == nullptr)
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof zero, nullptr, nullptr);
  clEnqueueFillBuffer(queue, buffer, &zero, sizeof zero, 0, sizeof zero, 0, nullptr, nullptr);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* threads, const size_t* block,
                              cl_uint waits, const cl_event* waited, cl_event* event) {
  static const auto launch = reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(
      dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel"));
  static const double host_s =
      1e-6 * std::stod('0' + twinkern::environment("PLANTED_HOST_DELAY_US"));
  static const bool on_device = !twinkern::environment("PLANTED_DEVICE_DELAY").empty();
  for (const twinkern::Stopwatch watch; watch.elapsed_s() < host_s;) {
  }
  if (on_device) fill_something(queue);
  return launch(queue, kernel, dimensions, offset, threads, block, waits, waited, event);
}
