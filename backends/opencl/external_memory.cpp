#include "backends/opencl/external_memory.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <array>

#include "core/util/errors.hpp"

namespace twinkern::opencl {
namespace {

// The back end is built for OpenCL 1.2, so that it starts with any loader, and finds this by name.
using CreateWithProperties = cl_mem(cl_context, const cl_ulong*, cl_mem_flags, std::size_t, void*,
                                    cl_int*);
constexpr cl_ulong opaque_descriptor = 0x2060;  // This is CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR.

}  // namespace

cl::Buffer import_card_memory(const cl::Context& context, const cl::Device& device,
                              const CardMemory& memory) {
  if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_external_memory_opaque_fd") ==
      std::string::npos)
    throw Unsupported("the OpenCL driver lacks cl_khr_external_memory_opaque_fd");
  auto* create =
      reinterpret_cast<CreateWithProperties*>(dlsym(RTLD_DEFAULT, "clCreateBufferWithProperties"));
  if (create == nullptr) throw Unsupported("the OpenCL loader is older than OpenCL 3.0");
  const int descriptor = memory.open_descriptor();
  const std::array<cl_ulong, 3> properties{opaque_descriptor, static_cast<cl_ulong>(descriptor), 0};
  cl_int status = CL_SUCCESS;
  // The size must be whole pages. With a buffer's own size, FDTD at 8194 takes 1.9 times as long on
  // an H200.
  cl::Buffer buffer(
      create(context(), properties.data(), CL_MEM_READ_WRITE, memory.bytes(), nullptr, &status));
  // The buffer is not acquired, as the extension would have it. NVIDIA's driver, the only one that
  // gets here, needs no acquiring, and version 580 hangs when a context closes after it.
  if (status == CL_SUCCESS) return buffer;
  // Only a buffer that was made owns its descriptor.
  close(descriptor);
  throw Unsupported("OpenCL could not import CUDA's memory: " + describe(status));
}

}  // namespace twinkern::opencl
