#include "backends/opencl/pocl_cache.hpp"

#include <cstdlib>

#include "core/system/temp_folders.hpp"

namespace twinkern::opencl {
namespace {

Path pocl_cache() {
  if (const Path named = environment("POCL_CACHE_DIR"); !named.empty()) return absolute(named);
  if (const Path base = environment("XDG_CACHE_HOME"); !base.empty())
    return absolute(base) / "pocl/kcache";
  if (const Path home = environment("HOME"); !home.empty())
    return absolute(home) / ".cache/pocl/kcache";
  return "/tmp/pocl/kcache";
}

}  // namespace

Path nearest_pocl_cache() {
  Path folder = pocl_cache();
  std::error_code ignored;
  while (!exists(symlink_status(folder, ignored)) && folder.has_relative_path())
    folder = folder.parent_path();
  return folder;
}

void provide_pocl_cache() {
  if (is_plain_path(pocl_cache()) && suits_compilers(nearest_pocl_cache())) return;
  static const TempFolder folder;
  setenv("POCL_CACHE_DIR", folder.path().c_str(), 1);
}

}  // namespace twinkern::opencl
