#include <dlfcn.h>

#include "tests/recorded/opencl_host.hpp"

/// A user's own preloaded library finds the loader with RTLD_NEXT. It would find itself, and never
/// return, if the recorder's dlsym hid its caller.
extern "C" [[gnu::visibility("default")]] cl_int clFinish(cl_command_queue command_queue) {
  std::puts("finish");
  return reinterpret_cast<decltype(&clFinish)>(dlsym(RTLD_NEXT, "clFinish"))(command_queue);
}
