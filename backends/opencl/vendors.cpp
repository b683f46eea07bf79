#include "backends/opencl/vendors.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "backends/shared_library.hpp"
#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern::opencl {
namespace {

/// Maps the name of each of the system's .icd files to the library that the file names.
std::map<std::string, std::string> system_vendors() {
  const std::string named = environment("OPENCL_VENDOR_PATH");
  std::map<std::string, std::string> vendors;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(
           named.empty() ? "/etc/OpenCL/vendors" : named, ignored)) {
    if (entry.path().extension() != ".icd") continue;
    try {
      vendors[entry.path().filename()] = trim(read_file(entry.path()));
    } catch (const InputError&) {
      continue;  // The loader could not read this file either.
    }
  }
  return vendors;
}

/// Writes the .icd files to a folder in the cache, and returns that folder. Where the cache cannot
/// be written, it uses a temporary folder that lasts as long as the process.
Path store_vendors(const std::map<std::string, std::string>& vendors) {
  const auto write_to = [&](const Path& folder) {
    for (const auto& [name, content] : vendors) {
      if (!exists(folder / name)) write_file(folder / name, content + '\n');
    }
    return folder;
  };
  std::string key;
  for (const auto& [name, content] : vendors) key += content_hash(name) + content_hash(content);
  try {
    return write_to(cache_folder() / "vendors" / content_hash(key));
  } catch (const std::exception&) {
    static const TempFolder folder;
    return write_to(folder.path());
  }
}

}  // namespace

void register_nvidia_opencl() {
  if (!environment("OCL_ICD_VENDORS").empty()) return;
  std::string library;
  try {
    library = find_driver_library("libnvidia-opencl.so.1");
  } catch (const Unsupported&) {
    return;
  }
  auto vendors = system_vendors();
  if (std::ranges::any_of(vendors, [&](const auto& vendor) { return vendor.second == library; })) {
    return;
  }
  // A file that names the library by another path may be stale, or would show each card twice.
  std::erase_if(vendors, [](const auto& vendor) {
    return vendor.second.find("libnvidia-opencl") != std::string::npos;
  });
  vendors["twinkern-nvidia.icd"] = library;
  const Path folder = store_vendors(vendors);
  // Older Khronos loaders append the file name without a slash, so the folder ends with one.
  setenv("OCL_ICD_VENDORS", (folder / "").c_str(), 1);
}

}  // namespace twinkern::opencl
