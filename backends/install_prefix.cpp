#include "backends/install_prefix.hpp"

#include <dlfcn.h>

namespace twinkern {

Path install_prefix() {
  std::error_code ignored;
  Dl_info info{};
  const bool is_library = dladdr(reinterpret_cast<void*>(install_prefix), &info) != 0 &&
                          Path(info.dli_fname).filename().string().starts_with("libtwinkern");
  Path prefix = std::filesystem::canonical(is_library ? info.dli_fname : "/proc/self/exe", ignored)
                    .parent_path() /
                "..";
  // A library may lie one folder deeper, as in lib/x86_64-linux-gnu.
  return is_library && !exists(prefix / "bin", ignored) ? prefix / ".." : prefix;
}

}  // namespace twinkern
