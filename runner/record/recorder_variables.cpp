#include "runner/record/recorder_variables.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "backends/compilers/toolkit.hpp"
#include "backends/install_prefix.hpp"
#include "core/system/folders.hpp"
#include "core/util/errors.hpp"

namespace twinkern {
namespace {

Strings cupti_candidates() {
  const Strings names{"libcupti.so.13", "libcupti.so.12", "libcupti.so"};
  Strings found;
  std::error_code ignored;
  for (const Path& root : toolkit_roots()) {
    if (root.empty()) continue;
    std::vector folders{root / "lib", root / "lib64", root / "extras/CUPTI/lib64"};
    if (is_directory(root / "targets", ignored)) {
      for (const Path& target : entries_of(root / "targets")) folders.push_back(target / "lib");
    }
    for (const Path& folder : folders) {
      for (const std::string& name : names) {
        if (exists(folder / name, ignored)) add_unique(found, canonical(folder / name, ignored));
      }
    }
  }
  found.insert(found.end(), names.begin(), names.end());
  return found;
}

/// The dynamic linker splits LD_PRELOAD at blanks and colons, and expands what follows a dollar.
bool can_be_preloaded(const Path& library) {
  return library.native().find_first_of(" :$") == std::string::npos;
}

}  // namespace

Path recorder_library(record::Api api) {
  std::error_code ignored;
  return canonical(install_prefix() / fmt::format("lib/twinkern/libtwinkern_record_{}.so",
                                                  api == record::Api::cuda ? "cuda" : "opencl"),
                   ignored);
}

RecorderVariables::RecorderVariables(const RecordRequest& request, const Path& file) {
  const Path cuda = recorder_library(record::Api::cuda);
  const Path opencl = recorder_library(record::Api::opencl);
  if (cuda.empty() && opencl.empty())
    throw InputError("the libraries that record are missing from " +
                     (install_prefix() / "lib/twinkern").lexically_normal().string() +
                     "; install twinkern again");
  values_ = {{record::file_variable, file},
             {record::kernels_variable, join(request.kernels, "\n")},
             {record::launches_variable, ""},
             {record::limit_variable, std::to_string(request.limit_bytes)},
             {record::cupti_variable, join(cupti_candidates(), "\n")}};
  for (const auto& [first, last] : request.launches)
    values_[record::launches_variable] += fmt::format("{} {} ", first, last);
  if (!cuda.empty()) values_["CUDA_INJECTION64_PATH"] = cuda;
  if (!opencl.empty()) preload(opencl);
}

void RecorderVariables::preload(Path library) {
  if (!can_be_preloaded(library)) {
    const Path link = links_.emplace().path() / library.filename();
    if (!can_be_preloaded(link))
      throw InputError(library.string() +
                       " cannot be preloaded, since its path has a blank, a colon or a dollar; set "
                       "TMPDIR to a folder without them");
    create_symlink(library, link);
    library = link;
  }
  prepend("LD_PRELOAD", library);
  // A program with AddressSanitizer would refuse to start behind any preloaded library.
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

void RecorderVariables::prepend(const char* name, const std::string& value) {
  const std::string own = environment(name);
  values_[name] = own.empty() ? value : value + ':' + own;
}

Strings RecorderVariables::all() const {
  Strings variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!values_.contains(split(*entry, '=')[0])) variables.emplace_back(*entry);
  }
  for (const auto& [name, value] : values_) variables.push_back(fmt::format("{}={}", name, value));
  return variables;
}

}  // namespace twinkern
