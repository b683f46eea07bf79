#include "report/stored_code.hpp"

#include <algorithm>

namespace twinkern {
namespace {

constexpr std::size_t most_bytes = std::size_t{64} << 20U;

Path locate_within_limit(const StoredRun& run, const std::string& name) {
  Path path = run.locate(name);
  if (file_size(path) > most_bytes)
    throw InputError(name + " was not read: it is over " + format_bytes(most_bytes));
  return path;
}

}  // namespace

bool has_subfolder(const StoredRun& run, const std::string& name) {
  std::error_code ignored;
  return exists(run.folder() / name, ignored);
}

bool is_stored_without_code(const StoredRun& run) {
  return !has_subfolder(run, "source") && !has_subfolder(run, "ptx") &&
         std::ranges::any_of(run.results.cases,
                             [](const CaseResult& each) { return !each.kernels.empty(); });
}

std::string read_stored(const StoredRun& run, const std::string& name) {
  return read_file(locate_within_limit(run, name));
}

StoredCode load_code(const StoredRun& run, const CaseResult& result, const ListingReader& reader) {
  StoredCode code{{},
                  "the case was not compiled",
                  "it is recorded by explain and tune, and where settings are compared"};
  CaseResult readable = result;
  for (KernelRecord& kernel : readable.kernels) {
    code.no_ptx = kernel.no_ptx_reason.value_or("none was recorded");
    code.no_sass = kernel.no_sass_reason.value_or(code.no_sass);
    try {
      if (kernel.sass) locate_within_limit(run, kernel.sass->path);
    } catch (const InputError& error) {
      code.no_sass = error.what();
      kernel.sass.reset();
    }
  }
  try {
    for (const KernelRecord& kernel : readable.kernels) {
      if (kernel.ptx) locate_within_limit(run, *kernel.ptx);
    }
    code.listing = reader(readable, run.folder());
  } catch (const std::runtime_error& error) {
    code.no_ptx = error.what();
  }
  return code;
}

}  // namespace twinkern
