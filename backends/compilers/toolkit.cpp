#include "backends/compilers/toolkit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/install_prefix.hpp"
#include "core/util/errors.hpp"

namespace twinkern {

std::vector<Path> toolkit_roots(const Path& toolkit) {
  if (!toolkit.empty()) return {toolkit};
  std::vector<Path> roots;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const Path root = environment(variable); !root.empty()) roots.push_back(root);
  }
  const Path prefix = install_prefix();
  roots.insert(roots.end(), {prefix / "lib/twinkern", prefix / "../.toolkit",
                             prefix / "../.toolkit-utilities", "/usr/local/cuda", "/opt/cuda"});
  // The empty root stands for PATH and the loader's folders. The roots after it hold the copies for
  // old architectures and old drivers.
  roots.insert(roots.end(), {"", prefix / "lib/twinkern/cuda-12", prefix / "../.toolkit-12",
                             prefix / "lib/twinkern/cuda-11", prefix / "../.toolkit-11"});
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

void require_driver_reads(const std::string& compiler, const std::string& version,
                          int driver_version) {
  const Strings parts = split(version, '.');
  if (std::stoi(parts.at(0)) * 1000 + std::stoi(parts.at(1)) * 10 <= driver_version) return;
  throw Unsupported(fmt::format("{} {} is newer than the driver's CUDA {}.{}", compiler, version,
                                driver_version / 1000, driver_version % 1000 / 10));
}

std::vector<ExternalCompiler> find_toolkit_compilers(const std::string& name, const Path& toolkit,
                                                     std::optional<int> driver_version) {
  std::vector<ExternalCompiler> suitable;
  Strings reasons;
  for (ExternalCompiler& compiler : find_toolkit_programs(name, toolkit)) {
    try {
      if (driver_version) require_driver_reads(name, compiler.version, *driver_version);
      suitable.push_back(std::move(compiler));
    } catch (const Unsupported& error) {
      reasons.emplace_back(error.what());
    }
  }
  if (!suitable.empty()) return suitable;
  throw Unsupported(join(reasons, "; ") +
                    ". Install a CUDA toolkit that suits the driver, as scripts/setup does, and "
                    "name it in CUDA_HOME");
}

}  // namespace twinkern
