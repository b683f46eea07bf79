#include <dlfcn.h>

#include "record/opencl/loader.hpp"

// A program that opens its loader with dlopen would get past the preloaded functions. OpenCL's
// layers would not help, since the loader in NVIDIA's toolkit ignores them.
//
// A sanitizer calls dlsym before its own malloc and strcmp work, so this file calls neither.
namespace twinkern::record::opencl {

Dlsym next_dlsym() noexcept {
  static std::atomic<Dlsym> next;
  if (const Dlsym known = next) return known;
  // The first version is today's. The others are those of x86-64 and Arm before glibc 2.34.
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
    if (const auto libc = reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", version)))
      return next = libc;
  }
  __builtin_trap();
}

}  // namespace twinkern::record::opencl

extern "C" [[gnu::visibility("default"), gnu::no_profile_instrument_function]] void* dlsym(
    void* handle, const char* name) noexcept {
  using namespace twinkern::record::opencl;
  if (handle != RTLD_NEXT && name[0] == 'c' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z') {
    const Lookup lookup = look_up_for_program(handle, name);
    if (lookup.hook != nullptr) return lookup.hook;
    handle = lookup.handle;
  }
  // The C library searches from the library to which it returns, so this must be a tail call. The
  // build optimises this file in every configuration for that reason.
  return next_dlsym()(handle, name);
}
