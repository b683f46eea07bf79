#include "backends/compilers/toolkit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/own_prefix.hpp"
#include "core/errors.hpp"

namespace twinkern {

std::vector<Path> toolkit_roots(const Path& toolkit) {
  if (!toolkit.empty()) return {toolkit};
  std::vector<Path> roots;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const Path root = environment(variable); !root.empty()) roots.push_back(root);
  }
  const Path prefix = own_prefix();
  roots.insert(roots.end(), {prefix / "lib/twinkern", prefix / "../.toolkit",
                             prefix / "../.toolkit-utilities", "/usr/local/cuda", "/opt/cuda"});
  // The PATH and the loader's folders; then the copy that is only there for old architectures.
  roots.insert(roots.end(), {"", prefix / "lib/twinkern/cuda-12", prefix / "../.toolkit-12"});
  return roots;
}

std::vector<ExternalCompiler> find_toolkit_programs(const std::string& name, const Path& toolkit) {
  if (!toolkit.empty()) {
    if (const auto program = find_external("", {toolkit / "bin" / name})) return {*program};
    throw Unsupported(fmt::format("the toolkit {} has no bin/{}", toolkit.string(), name));
  }
  const std::string variable = "TWINKERN_" + upper(name);
  const std::string named = environment(variable.c_str());
  Strings places;
  for (const Path& root : toolkit_roots())
    places.push_back(root.empty() ? Path(name) : root / "bin" / name);
  std::vector<ExternalCompiler> found;
  for (const std::string& place : places) {
    const auto program = find_external(variable.c_str(), {place});
    if (program && std::ranges::count(found, program->version, &ExternalCompiler::version) == 0)
      found.push_back(*program);
    if (!named.empty()) break;
  }
  if (!found.empty()) return found;
  if (!named.empty())
    throw Unsupported(
        fmt::format("{} is set to {}, which is no working {}", variable, named, name));
  throw Unsupported(fmt::format(
      "{} was not found. Install a CUDA toolkit (or conda-forge's cuda-{}, as scripts/setup does), "
      "and name it in CUDA_HOME",
      name, name == "ptxas" ? "nvcc-tools" : name));
}

}  // namespace twinkern
