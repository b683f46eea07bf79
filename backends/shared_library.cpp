#include "backends/shared_library.hpp"

#include <dlfcn.h>

namespace twinkern {

SharedLibrary::SharedLibrary(const std::string& name, Lifetime stay) : name_(name) {
  void* handle = dlopen(name.c_str(), RTLD_NOW | (stay == Lifetime::process ? RTLD_NODELETE : 0));
  if (handle == nullptr) throw Unsupported(dlerror());
  handle_.reset(handle, dlclose);
}

void* SharedLibrary::address(const std::string& symbol) const {
  return dlsym(handle_.get(), symbol.c_str());
}

std::string find_driver_library(const std::string& name) {
  std::string first_reason;
  for (const char* folder : {"", "/usr/local/nvidia/lib64/", "/usr/local/nvidia/lib/"}) {
    try {
      const SharedLibrary library(folder + name);
      return folder + name;
    } catch (const Unsupported& error) {
      if (first_reason.empty()) first_reason = error.what();
    }
  }
  throw Unsupported(first_reason);
}

}  // namespace twinkern
