#include "record/opencl/loader.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace twinkern::record::opencl {
namespace {

/// Every loader has this function, and this library does not.
constexpr const char* loader_mark = "clGetPlatformIDs";

/// This is the loader of a program that keeps it out of the global scope, as Python does.
std::atomic<void*> local_loader;

/// The handle is never closed, so the library stays loaded while its functions are known here.
void* library_around(const void* address) {
  Dl_info info{};
  if (address == nullptr || dladdr(address, &info) == 0) return nullptr;
  return dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

void adopt_loader_of(void* handle) {
  if (local_loader == nullptr) local_loader = library_around(next_dlsym()(handle, loader_mark));
}

void adopt_any_loader() {
  std::vector<std::string> names;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* list) {
        static_cast<decltype(names)*>(list)->emplace_back(info->dlpi_name);
        return 0;
      },
      &names);
  for (auto name = names.begin(); name != names.end() && local_loader == nullptr; ++name) {
    if (void* handle = dlopen(name->c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
      adopt_loader_of(handle);
      dlclose(handle);
    }
  }
}

void* find_next(const char* name) {
  // The C library knows the caller by the return address, so this must be no tail call.
  void* const volatile global = next_dlsym()(RTLD_NEXT, name);
  if (global != nullptr || local_loader == nullptr) return global;
  return next_dlsym()(local_loader, name);
}

}  // namespace

Lookup look_up_for_program(void* handle, const char* name) noexcept {
  static std::atomic<void*> self;
  if (self == nullptr) self = library_around(&self);
  void* const hook = next_dlsym()(self, name);
  void* const found = hook == nullptr ? nullptr : next_dlsym()(handle, name);
  if (found == nullptr) return {nullptr, handle};
  if (found == hook) {
    if (find_next(name) == nullptr) adopt_any_loader();
    // A program that asks whether it has OpenCL must not take this library for a loader. The
    // search in the C library fails with the message that the program expects.
    if (find_next(name) != nullptr) return {hook, handle};
    return {nullptr, library_around(reinterpret_cast<void*>(next_dlsym()))};
  }
  adopt_loader_of(handle);
  return {found == find_next(name) ? hook : nullptr, handle};
}

void* next_function(const char* name, std::atomic<void*>& cache) {
  if (void* known = cache) return known;
  if (find_next(name) == nullptr) adopt_any_loader();
  void* const next = find_next(name);
  if (next != nullptr) return cache = next;
  std::fprintf(stderr, "%s: symbol lookup error: undefined symbol: %s\n", program_invocation_name,
               name);
  std::_Exit(127);
}

}  // namespace twinkern::record::opencl
