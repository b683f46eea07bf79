#include "backends/shared_library.hpp"

#include <dlfcn.h>

namespace twinkern {
namespace {

/// dlopen has no error code, so the cause of a failure is read from the loader's text.
[[noreturn]] void throw_loader_error(const std::string& name, const std::string& text) {
  LibraryError error(text);
  error.is_unopened = text.starts_with(name + ": cannot open shared object file");
  error.lacks_file = text.find("No such file") != std::string::npos;
  error.names_library = text.starts_with(name);
  throw LibraryError(error);
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string& name, Lifetime stay) : name_(name) {
  void* handle = dlopen(name.c_str(), RTLD_NOW | (stay == Lifetime::process ? RTLD_NODELETE : 0));
  if (handle == nullptr) throw_loader_error(name, dlerror());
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
